(* The hypotheses can be met: each theorem, applied to the Petersen graph with 19 colours. *)
From Coq Require Import Reals List Permutation Arith Bool QArith Qminmax Lia Lra.
From Sweep Require Import Statements Stationarity Theorems.
Import ListNotations.
Open Scope nat_scope.

(* A sampler from a list of edges and an order. Give [eq_refl] for [valid]. *)
Definition member v l := existsb (Nat.eqb v) l.
Definition listed edges v w := existsb (fun e => (fst e =? v) && (snd e =? w)) edges.

Definition sampler (edges : list (nat * nat)) (q : nat) (order : list nat)
  (valid : forallb (fun v => member v order) (0 :: seq 0 (length order)) = true) : Sampler.
Proof.
  refine {| k := length order; q := q; order := order;
            adjacent v w := negb (v =? w) && (listed edges v w || listed edges w v) |}.
  - abstract (destruct order; [easy | simpl; lia]).
  - abstract (intros; now rewrite Nat.eqb_sym, orb_comm).
  - abstract (intro; now rewrite Nat.eqb_refl).
  - abstract (symmetry; apply NoDup_Permutation_bis; [apply seq_NoDup | now rewrite seq_length |]; intros v Hv;
      destruct (proj1 (existsb_exists _ _) (proj1 (forallb_forall _ _) valid v (in_cons _ _ _ Hv))) as (w & Hw & E);
      now apply Nat.eqb_eq in E as ->).
Defined.

(* Dobrushin's recurrence with no rounding. *)
Fixpoint recurrence {G : Sampler} n v : Q :=
  match n with
  | O => 1
  | S n => if v =? updated n then Qmin 1 (sum (neighbours v) (recurrence n) / (q - degree v)) else recurrence n v
  end.

Lemma recurrence_follows {G : Sampler} : follows_recurrence recurrence.
Proof. split; apply Qle_refl. Qed.

Local Instance petersen : Sampler := sampler
  [(0, 1); (1, 2); (2, 3); (3, 4); (4, 0); (0, 5); (1, 6); (2, 7); (3, 8); (4, 9);
   (5, 7); (7, 9); (9, 6); (6, 8); (8, 5)]
  19 (seq 0 10) eq_refl.
Definition start := [0; 1; 0; 1; 2; 1; 0; 2; 2; 1].

Lemma start_is_proper : In start states.
Proof.
  refine (proj2 (in_states start) _). split; [reflexivity |]. apply Forall_forall.
  repeat apply Forall_cons; try apply Forall_nil; vm_compute; tauto.
Qed.

Lemma cubic : degrees_at_most 3.
Proof. refine (proj1 (Forall_forall _ _) _). repeat apply Forall_cons; try apply Forall_nil; apply le_n. Qed.

Example petersen_stationary : (sum states (fun x => rho * chance order x start) == rho)%Q.
Proof. exact (stationarity petersen start start_is_proper). Qed.

Example petersen_never_increases n : (tv start (S n) <= tv start n)%Q.
Proof. exact (tv_never_increases petersen start n start_is_proper). Qed.

Example petersen_permutation_bound : (tv start (108 * k) <= 1 / 100)%Q.
Proof.
  eapply Qle_trans; [apply (permutation_bound petersen start 3 108 start_is_proper cubic) |];
    [apply Nat.leb_le; reflexivity .. | now vm_compute].
Qed.

Example petersen_recurrence : (tv start 20 <= 1 / 10)%Q.
Proof.
  eapply Qle_trans; [apply (dobrushin_recurrence petersen start 3 recurrence 20 start_is_proper cubic) |];
    [now apply Nat.leb_le | exact recurrence_follows | now vm_compute].
Qed.

Example petersen_dobrushin_bound : (tv start (5 * k) <= 1 / 100)%Q.
Proof.
  eapply Qle_trans; [apply (dobrushin_bound petersen start 3 5 start_is_proper cubic) |];
    [now apply Nat.leb_le | now vm_compute].
Qed.

Example petersen_theorem_8_1 :
  mixes_within start (1 / 100)
    (INR 10 * ((ln (INR 10) - ln (1 / 100) - ln (INR 3)) / ln (INR 19 / (2 * INR 3 * INR 3)) + 1)).
Proof. apply (theorem_8_1 petersen start 3 _ start_is_proper cubic); simpl; lia || lra. Qed.

Example petersen_dobrushin_steps :
  mixes_within start (1 / 100) (INR 10 * ((ln (INR 10) - ln (1 / 100)) / ln ((INR 19 - INR 3) / INR 3) + 1)).
Proof. apply (dobrushin_steps petersen start 3 _ start_is_proper cubic); simpl; lia || lra. Qed.
