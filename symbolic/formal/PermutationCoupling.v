(* The coupling of Theorem 8.1: draw one uniform permutation of the colours; each copy takes its first free one. *)
From Coq Require Import List ListDec Permutation Arith Bool FinFun QArith Lia Lqa.
From Sweep Require Import Statements Sums Stationarity Coupling.
Import ListNotations.

Definition first (allowed : nat -> bool) (pi : list nat) := hd 0%nat (filter allowed pi).
Definition swap a b c : nat := if c =? a then b else if c =? b then a else c.

Ltac compare_all := repeat match goal with |- context [?a =? ?b] => is_var a; destruct (Nat.eqb_spec a b) end.

Lemma swap_twice a b c : swap a b (swap a b c) = c.
Proof. unfold swap. compare_all; congruence. Qed.

Lemma first_spec allowed pi c : In c pi -> allowed c = true -> In (first allowed pi) (filter allowed pi).
Proof.
  intros. assert (In c (filter allowed pi)) by now apply filter_In.
  unfold first. destruct (filter allowed pi); [easy | apply in_eq].
Qed.

Lemma first_swap allowed a b pi : allowed a = true -> allowed b = true -> In a pi ->
  first allowed (map (swap a b) pi) = swap a b (first allowed pi).
Proof.
  intros Ha Hb. unfold first. induction pi as [| c pi IH]; [easy |]. intro H. simpl.
  replace (allowed (swap a b c)) with (allowed c) by (unfold swap; compare_all; congruence).
  destruct (allowed c) eqn:E; [reflexivity |]. apply IH. destruct H; congruence.
Qed.

(* The copies agree just when the first colour that is free in some copy is free in both. *)
Lemma firsts_differ A B pi a b : In a pi -> A a = true -> In b pi -> B b = true ->
  negb (first A pi =? first B pi) = let c := first (fun c => A c || B c) pi in xorb (A c) (B c).
Proof.
  induction pi as [| c pi IH]; [easy |]. intros Ha HA Hb HB.
  pose proof (first_spec A _ a Ha HA) as FA. pose proof (first_spec B _ b Hb HB) as FB.
  apply filter_In, proj2 in FA, FB. revert FA FB. unfold first in *. simpl.
  destruct (A c) eqn:EA, (B c) eqn:EB; simpl; rewrite ?EA, ?EB; intros FA FB.
  - now rewrite Nat.eqb_refl.
  - apply negb_true_iff, Nat.eqb_neq. congruence.
  - apply negb_true_iff, Nat.eqb_neq. congruence.
  - apply IH; destruct Ha, Hb; congruence.
Qed.

Section Permutations.
  Context {G : Sampler}.

  Definition permutations := filter (fun pi => if NoDup_dec Nat.eq_dec pi then true else false) (words q).

  Definition permutation_coupling : joint_step := fun v X Y g =>
    mean permutations (fun pi => g (first (is_free v X) pi, first (is_free v Y) pi)).

  Lemma in_permutations pi : In pi permutations <-> Permutation pi colours.
  Proof.
    assert (Hq : length colours = q) by apply seq_length. unfold permutations. rewrite filter_In, in_words. split.
    - intros [[? ?] ?]. destruct NoDup_dec; [| easy]. apply NoDup_Permutation_bis; (assumption || lia).
    - intro H. repeat split; [now rewrite H | intro; now apply Permutation_in |].
      destruct NoDup_dec as [| []]; [reflexivity |]. rewrite H. apply seq_NoDup.
  Qed.

  Lemma permutation_has pi c : In pi permutations -> In c colours -> In c pi.
  Proof. intro H. apply in_permutations in H. now rewrite H. Qed.

  Lemma mean_permutations_const c : mean permutations (fun _ => c) == c.
  Proof. now apply (mean_const _ colours), in_permutations. Qed.

  Lemma involution_permutes {T} (h : T -> T) l : NoDup l -> (forall t, h (h t) = t) ->
    (forall t, In t l -> In (h t) l) -> Permutation (map h l) l.
  Proof.
    intros Hl Hh Hin. apply NoDup_Permutation_bis.
    - apply Injective_map_NoDup; [| assumption]. intros s t E. now rewrite <- (Hh s), E.
    - now rewrite map_length.
    - intros t Ht. apply in_map_iff in Ht as (s & <- & Hs). auto.
  Qed.

  Lemma swap_permutes a b : In a colours -> In b colours ->
    Permutation (map (map (swap a b)) permutations) permutations.
  Proof.
    intros Ha Hb. apply involution_permutes; [apply NoDup_filter, words_distinct | |]; intro pi.
    - rewrite map_map, (map_ext _ _ (swap_twice a b)). apply map_id.
    - rewrite !in_permutations. intros ->. apply involution_permutes; [apply seq_NoDup | apply swap_twice |].
      intros. unfold swap. now compare_all.
  Qed.

  (* Swapping two allowed colours is a bijection of the permutations, so each comes first equally often. *)
  Lemma first_is_uniform allowed a f : In a (filter allowed colours) ->
    mean permutations (fun pi => f (first allowed pi)) == mean (filter allowed colours) f.
  Proof.
    intro Ha. set (A := filter allowed colours) in *. pose proof (length_positive A a Ha) as Hsize.
    set (P := fun c => mean permutations (fun pi => indicator (first allowed pi =? c))).
    destruct (proj1 (filter_In _ _ _) Ha) as [Haq Hallowed].
    assert (Hequal : forall b, In b A -> P b == P a).
    { intros b Hb. apply filter_In in Hb as [Hbq Hb]. apply Qdiv_comp; [| reflexivity].
      rewrite <- (sum_permutation _ _ _ (swap_permutes a b Haq Hbq)), sum_map. apply sum_ext. intros pi Hpi.
      rewrite first_swap by auto using permutation_has. generalize (first allowed pi). intro c.
      unfold swap. compare_all; reflexivity || congruence. }
    assert (Hlaw : forall g, mean permutations (fun pi => g (first allowed pi)) == P a * sum A g).
    { intro g. transitivity (sum A (fun c => P c * g c)).
      - rewrite (mean_ext _ _ (fun pi => sum A (fun c => indicator (first allowed pi =? c) * g c))).
        + rewrite (linear_sum (mean_linear _)). apply sum_ext. intros. apply (linear_times (mean_linear _)).
        + intros pi Hpi. rewrite (sum_single A _ (first allowed pi)).
          * rewrite Nat.eqb_refl. simpl. ring.
          * apply NoDup_filter, seq_NoDup.
          * pose proof (first_spec allowed pi a (permutation_has pi a Hpi Haq) Hallowed) as H.
            apply filter_In in H. apply in_permutations in Hpi. apply filter_In. now rewrite <- Hpi.
          * intros c Hc. apply not_eq_sym, Nat.eqb_neq in Hc as ->. simpl. ring.
      - rewrite <- (homogeneous (sum_linear A)). apply sum_ext. intros c Hc. now rewrite (Hequal c Hc). }
    pose proof (Hlaw (fun _ => 1)) as Htotal. cbv beta in Htotal. rewrite mean_permutations_const, sum_const in Htotal.
    rewrite Hlaw. unfold mean. rewrite <- (Qmult_1_l (_ / _)), Htotal. field. lra.
  Qed.

  Lemma permutation_is_coupling d : degrees_at_most d -> (d < q)%nat -> is_coupling permutation_coupling.
  Proof.
    intros Hd Hq. assert (H : forall v X f, In v vertices ->
      mean permutations (fun pi => f (first (is_free v X) pi)) == mean (free v X) f).
    { intros v X f Hv. specialize (Hd v Hv). destruct (some_free_colour v X) as [a Ha]; [lia |].
      now apply (first_is_uniform _ a). }
    split; intros; [| apply mean_permutations_const | now apply H | now apply H].
    eapply (linear_then (mean_linear _) (fun pi g => g (_, _))). intro. apply point_linear.
  Qed.

  (** One step *)

  (* Link 1a. *)
  Lemma permutation_failure v X Y : (degree v < q)%nat ->
    P_fail permutation_coupling v X Y == B1 v X Y / (B0 v X Y + B1 v X Y).
  Proof.
    intro Hq. destruct (some_free_colour v X Hq) as [a Ha], (some_free_colour v Y Hq) as [b Hb].
    apply filter_In in Ha as [Haq Ha], Hb as [Hbq Hb]. set (either := fun c => is_free v X c || is_free v Y c).
    transitivity (mean (filter either colours) (fun c => indicator (xorb (is_free v X c) (is_free v Y c)))).
    - rewrite <- (first_is_uniform either a) by (apply filter_In; unfold either; now rewrite Ha).
      apply mean_ext. intros pi Hpi. simpl. now rewrite (firsts_differ _ _ pi a b) by auto using permutation_has.
    - unfold mean. rewrite <- count_length, sum_filter. unfold B0, B1, count. rewrite <- (additive (sum_linear _)).
      apply Qdiv_comp; apply sum_ext; intros c _; unfold either; now destruct (is_free v X c), (is_free v Y c).
  Qed.

  Lemma three_kinds v X Y : B0 v X Y + B1 v X Y + B2 v X Y == q.
  Proof.
    unfold B0, B1, B2, count. rewrite <- sum_colours, <- !(additive (sum_linear _)).
    apply sum_ext. intros c _. now destruct (is_free v X c), (is_free v Y c).
  Qed.

  (* Link 2a. *)
  Lemma neighbour_count (d : nat) v X Y : (degree v <= d)%nat -> B1 v X Y + 2 * B2 v X Y <= 2 * d.
  Proof.
    intro Hd. apply rational_le in Hd. pose proof (free_count v X). pose proof (free_count v Y).
    pose proof (three_kinds v X Y).
    enough (count colours (is_free v X) + count colours (is_free v Y) == 2 * B0 v X Y + B1 v X Y) by lra.
    unfold B0, B1, count. rewrite <- (homogeneous (sum_linear _)), <- !(additive (sum_linear _)).
    apply sum_ext. intros c _. now destruct (is_free v X c), (is_free v Y c).
  Qed.

  Context (d : nat) (Hd : degrees_at_most d) (some_neighbour : (1 <= d)%nat).

  Lemma in_rationals : (2 * d <= q)%nat -> 1 <= d /\ 2 * d <= q.
  Proof. intro H. apply rational_le in H. rewrite rational_mul in H. split; [now apply (rational_le 1) | exact H]. Qed.

  (* Links 1a to 4 together. *)
  Lemma permutation_failure_bound v X Y : (2 * d <= q)%nat -> In v vertices ->
    P_fail permutation_coupling v X Y <= 2 * d / q.
  Proof.
    intros Hq Hv. specialize (Hd v Hv). rewrite permutation_failure by lia. apply in_rationals in Hq.
    pose proof (neighbour_count d v X Y Hd). pose proof (three_kinds v X Y).
    assert (0 <= B1 v X Y /\ 0 <= B2 v X Y) by (split; apply count_nonneg). apply div_le_div; nra.
  Qed.

  (* Link 6a. *)
  Lemma permutation_failure_per_neighbour v X Y : (2 * d <= q)%nat -> In v vertices ->
    P_fail permutation_coupling v X Y <= disagreeing v X Y * (2 * d / q).
  Proof.
    intros Hq Hv. pose proof (permutation_failure_bound v X Y Hq Hv). apply in_rationals in Hq.
    assert (0 <= 2 * d / q) by (apply div_nonneg; lra). unfold disagreeing.
    destruct (existsb (differ X Y) (neighbours v)) eqn:E.
    - apply existsb_exists in E as (w & Hw & E). pose proof (count_positive _ _ w Hw E). nra.
    - pose proof (count_nonneg (neighbours v) (differ X Y)).
      enough (P_fail permutation_coupling v X Y == 0) by nra.
      rewrite <- (mean_permutations_const 0). apply mean_ext. intros pi _. simpl. unfold first.
      rewrite (filter_ext (is_free v X) (is_free v Y)), Nat.eqb_refl; [reflexivity |].
      intro. now apply is_free_ext, none_differ.
  Qed.

  (** Sweeps *)

  Context (x : list nat) (start : In x states).
  Let p := greatest permutation_coupling x.

  (* Link 5. *)
  Lemma permutation_first_sweep : (2 * d <= q)%nat -> p 1 <= 2 * d / q.
  Proof.
    intro Hq. apply first_sweep; auto using permutation_failure_bound.
    - apply (permutation_is_coupling d Hd). lia.
    - apply in_rationals in Hq. apply div_nonneg; lra.
  Qed.

  (* Link 6c. *)
  Lemma permutation_next_sweep m : (2 * d * d <= q)%nat -> p (S m) <= d * (2 * d / q) * p m.
  Proof.
    intro Hq. assert (Hq' : (2 * d <= q)%nat) by nia. pose proof (in_rationals Hq').
    apply next_sweep; auto using permutation_failure_per_neighbour.
    - apply (permutation_is_coupling d Hd). lia.
    - apply div_nonneg; lra.
    - apply rational_le in Hq. rewrite !rational_mul in Hq. change (rational 2) with 2 in Hq.
      unfold Qdiv. rewrite Qmult_assoc. apply Qle_shift_div_r; lra.
  Qed.

  (* Link 7. *)
  Lemma permutation_sweeps m : (2 * d * d <= q)%nat -> (1 <= m)%nat -> p m <= 1 / d * (2 * d * d / q) ^ Z.of_nat m.
  Proof.
    intro Hq. assert (Hq' : (2 * d <= q)%nat) by nia. pose proof (in_rationals Hq'). induction 1 as [| m _ IH].
    - eapply Qle_trans; [now apply permutation_first_sweep |]. apply Qle_lteq. right. simpl. field. lra.
    - eapply Qle_trans; [now apply permutation_next_sweep |]. rewrite power_S.
      setoid_replace (d * (2 * d / q)) with (2 * d * d / q) by (field; lra).
      assert (0 <= 2 * d * d / q) by (apply div_nonneg; nra). nra.
  Qed.
End Permutations.
