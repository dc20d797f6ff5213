(* The chain, and what is proved about it. To trust the theorems, this is the only file to read. *)
From Coq Require Import Reals List Permutation QArith Qabs Qminmax.
Import ListNotations.
Open Scope Q_scope. (* Arithmetic is in the rationals, unless marked %nat or %R. *)

Definition rational (n : nat) : Q := inject_Z (Z.of_nat n).
Coercion rational : nat >-> Q.
Definition sum {T} (l : list T) (f : T -> Q) : Q := fold_right (fun t s => Qred (f t + s)) 0 l. (* Qred cancels. *)
Definition mean {T} (l : list T) (f : T -> Q) : Q := sum l f / length l.

(* A simple graph on the vertices 0, ..., k - 1, with the colours 0, ..., q - 1 and the order of a sweep. *)
Class Sampler := {
  k : nat; q : nat; adjacent : nat -> nat -> bool; order : list nat;
  has_a_vertex : (1 <= k)%nat;
  undirected : forall v w, adjacent v w = adjacent w v;
  no_loops : forall v, adjacent v v = false;
  each_vertex_once : Permutation order (seq 0 k) }.

Section Chain.
  Context {G : Sampler}.
  Definition vertices := seq 0 k.
  Definition colours := seq 0 q.
  Definition neighbours v := filter (adjacent v) vertices.
  Definition degree v := length (neighbours v).
  Definition degrees_at_most d := forall v, In v vertices -> (degree v <= d)%nat.

  (* A colouring x lists the colours of the vertices. The states are the proper colourings; rho is uniform. *)
  Definition colour (x : list nat) v := nth v x 0%nat.
  Definition is_free v x c := forallb (fun w => negb (colour x w =? c)) (neighbours v).
  Fixpoint words n := match n with O => [[]] | S n => flat_map (fun c => map (cons c) (words n)) colours end.
  Definition states := filter (fun x => forallb (fun v => is_free v x (colour x v)) vertices) (words k).
  Definition rho : Q := 1 / length states.

  (* A step at v gives v a uniform free colour. [chance vs x y]: the probability that steps at vs take x to y. *)
  Definition free v x := filter (is_free v x) colours.
  Definition recolour x v c := map (fun w => if w =? v then c else colour x w) vertices.
  Fixpoint chance vs x y : Q :=
    match vs with
    | [] => if list_eq_dec Nat.eq_dec x y then 1 else 0
    | v :: later => mean (free v x) (fun c => chance later (recolour x v c) y)
    end.

  (* The sweep repeats its order. [tv x n]: the total variation distance from rho after n steps from x. *)
  Definition updated n := nth (n mod k) order 0%nat.
  Definition steps n := map updated (seq 0 n).
  Definition tv x n := (1 / 2) * sum states (fun y => Qabs (chance (steps n) x y - rho)).
  Definition mixes_within x (eps bound : R) :=
    exists n, (INR n <= bound)%R /\ forall later, (n <= later)%nat -> (Q2R (tv x later) <= eps)%R.

  (* Dobrushin's recurrence: [p n v] is its value at v after n steps. Any value may be rounded up. *)
  Definition follows_recurrence (p : nat -> nat -> Q) := forall n v, In v vertices ->
    1 <= p O v /\
    (if v =? updated n then Qmin 1 (sum (neighbours v) (p n) / (q - degree v)) else p n v) <= p (S n) v.
End Chain.

Definition Stationarity := forall (G : Sampler) y,
  In y states -> sum states (fun x => rho * chance order x y) == rho.

Definition Tv_never_increases := forall (G : Sampler) x n,
  In x states -> tv x (S n) <= tv x n.

Definition Permutation_bound := forall (G : Sampler) x (d m : nat),
  In x states -> degrees_at_most d -> (1 <= d)%nat -> (2 * d * d <= q)%nat -> (1 <= m)%nat ->
  tv x (m * k) <= k / d * (2 * d * d / q) ^ Z.of_nat m.

Definition Theorem_8_1 := forall (G : Sampler) x (d : nat) (eps : R),
  In x states -> degrees_at_most d -> (1 <= d)%nat -> (2 * d * d < q)%nat -> (0 < eps)%R -> (INR d * eps < INR k)%R ->
  mixes_within x eps (INR k * ((ln (INR k) - ln eps - ln (INR d)) / ln (INR q / (2 * INR d * INR d)) + 1)).

Definition Dobrushin_recurrence := forall (G : Sampler) x (d : nat) p n,
  In x states -> degrees_at_most d -> (d < q)%nat -> follows_recurrence p ->
  tv x n <= sum vertices (p n).

Definition Dobrushin_bound := forall (G : Sampler) x (d m : nat),
  In x states -> degrees_at_most d -> (2 * d < q)%nat ->
  tv x (m * k) <= k * (d / (q - d)) ^ Z.of_nat m.

Definition Dobrushin_steps := forall (G : Sampler) x (d : nat) (eps : R),
  In x states -> degrees_at_most d -> (1 <= d)%nat -> (2 * d < q)%nat -> (0 < eps < 1)%R ->
  mixes_within x eps (INR k * ((ln (INR k) - ln eps) / ln ((INR q - INR d) / INR d) + 1)).
