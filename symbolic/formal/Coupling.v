(* Two copies of the chain, X from a given state and Y from rho, under any coupling of their steps. *)
From Coq Require Import List Arith Bool QArith Qabs Qminmax Lia Lqa.
From Sweep Require Import Statements Sums Stationarity.
Import ListNotations.

Section OneStep.
  Context {G : Sampler}.

  (* [C v X Y g] is the mean of g over the pair of new colours that X and Y take at v. *)
  Definition joint_step := nat -> list nat -> list nat -> (nat * nat -> Q) -> Q.

  Record is_coupling (C : joint_step) : Prop := {
    coupling_linear : forall v X Y, linear (C v X Y);
    coupling_total : forall v X Y c, In v vertices -> C v X Y (fun _ => c) == c;
    first_marginal : forall v X Y f, In v vertices -> C v X Y (fun new => f (fst new)) == mean (free v X) f;
    second_marginal : forall v X Y f, In v vertices -> C v X Y (fun new => f (snd new)) == mean (free v Y) f }.

  Definition P_fail (C : joint_step) v X Y := C v X Y (fun new => indicator (negb (fst new =? snd new))).

  Definition differ X Y w := negb (colour X w =? colour Y w).
  Definition disagreeing v X Y := count (neighbours v) (differ X Y).

  Lemma none_differ X Y ws : existsb (differ X Y) ws = false -> forall w, In w ws -> colour X w = colour Y w.
  Proof.
    intros H w Hw. apply Nat.eqb_eq, negb_false_iff, not_true_is_false. intro.
    apply not_true_iff_false in H. apply H, existsb_exists. eauto.
  Qed.

  (* The numbers of colours that are free at v in both copies, in exactly one, and in neither. *)
  Definition B0 v X Y := count colours (fun c => is_free v X c && is_free v Y c).
  Definition B1 v X Y := count colours (fun c => xorb (is_free v X c) (is_free v Y c)).
  Definition B2 v X Y := count colours (fun c => negb (is_free v X c || is_free v Y c)).

  (* If each colour of a kind is held by a vertex of some kind, there are at least as many such vertices. *)
  Lemma colours_le_holders X ws kind holder :
    (forall c, kind c = true -> exists w, In w ws /\ holder w = true /\ colour X w = c) ->
    count colours kind <= count ws holder.
  Proof.
    intro H. rewrite !count_length. apply rational_le. rewrite <- (map_length (colour X) (filter holder ws)).
    apply NoDup_incl_length; [apply NoDup_filter, seq_NoDup |]. intros c Hc. apply filter_In in Hc as [_ Hc].
    destruct (H c Hc) as (w & ? & ? & <-). now apply in_map, filter_In.
  Qed.

  Lemma taken_by_neighbour v X c : is_free v X c = false -> exists w, In w (neighbours v) /\ colour X w = c.
  Proof.
    unfold is_free. induction (neighbours v) as [| w ws IH]; [easy |]. simpl.
    destruct (Nat.eqb_spec (colour X w) c); [eauto |]. intro H. destruct (IH H) as (u & ? & ?). eauto.
  Qed.

  Lemma sum_colours : sum colours (fun _ => 1) == q.
  Proof. rewrite sum_const. unfold colours. rewrite seq_length. ring. Qed.

  Lemma free_count v X : q - degree v <= count colours (is_free v X).
  Proof.
    assert (H : count colours (fun c => negb (is_free v X c)) <= count (neighbours v) (fun _ => true)).
    { apply (colours_le_holders X). intros c Hc. apply negb_true_iff, taken_by_neighbour in Hc. firstorder. }
    pose proof (count_le_length (neighbours v) (fun _ => true)).
    enough (count colours (is_free v X) + count colours (fun c => negb (is_free v X c)) == q) by (unfold degree; lra).
    unfold count. rewrite <- sum_colours, <- (additive (sum_linear _)). apply sum_ext. intros c _.
    now destruct is_free.
  Qed.

  Lemma some_free_colour v X : (degree v < q)%nat -> exists c, In c (free v X).
  Proof.
    intro H. apply rational_lt in H. pose proof (free_count v X) as Hcount. rewrite count_length in Hcount.
    fold (free v X) in Hcount. destruct (free v X); [| eauto with datatypes].
    simpl in Hcount. rewrite rational_0 in Hcount. lra.
  Qed.
End OneStep.

Section TwoCopies.
  Context {G : Sampler} (C : joint_step) (coupled : is_coupling C) (x : list nat) (start : In x states).

  (* The mean of g over the pair (X, Y) after n steps. *)
  Fixpoint joint n (g : list nat * list nat -> Q) : Q :=
    match n with
    | O => mean states (fun y => g (x, y))
    | S n => let v := updated n in
        joint n (fun XY => C v (fst XY) (snd XY) (fun new =>
          g (recolour (fst XY) v (fst new), recolour (snd XY) v (snd new))))
    end.

  (* After n steps, the probabilities that the copies differ at v, and anywhere. *)
  Definition P_differ n v := joint n (fun XY => indicator (differ (fst XY) (snd XY) v)).
  Definition P_apart n := joint n (fun XY => 1 - same (fst XY) (snd XY)).

  (* p_m: after m sweeps, the greatest probability that they differ at a given vertex. *)
  Definition greatest m := fold_right Qmax 0 (map (P_differ (m * k)) vertices).

  Lemma joint_linear n : linear (joint n).
  Proof.
    induction n; simpl.
    - apply (linear_then (mean_linear states) (fun y g => g (x, y))). intro. apply point_linear.
    - eapply (linear_then IHn (fun XY g => C _ _ _ (fun new => g (_, _)))). intro XY.
      eapply (linear_then (coupling_linear C coupled _ _ _) (fun new g => g (_, _))). intro. apply point_linear.
  Qed.

  Lemma first_is_the_chain n : forall f, joint n (fun XY => f (fst XY)) == expect (steps n) x f.
  Proof.
    induction n; intro f; [apply (mean_const _ x (f x) start) |].
    rewrite expect_S, <- IHn. apply (linear_ext (joint_linear n)). intros [X Y].
    apply (first_marginal C coupled _ X Y (fun c => f (recolour X _ c))), updated_is_vertex.
  Qed.

  Lemma second_is_stationary n : forall f, joint n (fun XY => f (snd XY)) == mean states f.
  Proof.
    induction n; intro f; [reflexivity |]. transitivity (mean states (step (updated n) f)).
    - rewrite <- IHn. apply (linear_ext (joint_linear n)). intros [X Y].
      apply (second_marginal C coupled _ X Y (fun c => f (recolour Y _ c))), updated_is_vertex.
    - unfold mean. now rewrite step_keeps_sums by apply updated_is_vertex.
  Qed.

  Lemma joint_le_const n g c : (forall XY, g XY <= c) -> joint n g <= c.
  Proof.
    intro H. rewrite <- (mean_const states x c start), <- (second_is_stationary n).
    now apply (monotone (joint_linear n)).
  Qed.

  Lemma joint_le_on_colourings n f g :
    (forall X Y, length X = k -> length Y = k -> f (X, Y) <= g (X, Y)) -> joint n f <= joint n g.
  Proof.
    intro H. destruct n; simpl.
    - apply Qmult_le_compat_r; [| apply Qinv_le_0_compat, rational_nonneg]. apply sum_le. auto using state_length.
    - apply (monotone (joint_linear n)). intro. apply (monotone (coupling_linear C coupled _ _ _)).
      auto using recolour_length.
  Qed.

  (** From disagreements to TV *)

  (* Link 9. *)
  Lemma coupling_inequality n : tv x n <= P_apart n.
  Proof.
    pose proof (joint_linear n) as L. unfold tv.
    enough (sum states (fun z => Qabs (chance (steps n) x z - rho)) <= 2 * P_apart n)
      by (change (1 / 2) with (1 # 2); lra).
    apply Qle_trans with (sum states (fun z => joint n (fun XY => Qabs (same (fst XY) z - same (snd XY) z)))).
    - apply sum_le. intros z Hz. eapply Qle_trans; [| apply (linear_abs L)].
      rewrite (linear_minus L), (first_is_the_chain n (fun X => same X z)), <- chance_expect.
      rewrite (second_is_stationary n (fun Y => same Y z)). unfold mean. rewrite (sum_same z Hz). apply Qle_refl.
    - unfold P_apart. rewrite <- (linear_sum L), <- (homogeneous L). apply (monotone L).
      intros [X Y]. simpl fst; simpl snd.
      destruct (list_eq_dec Nat.eq_dec X Y) as [-> | E].
      + rewrite same_refl, sum_zero; [lra |]. intros. apply Qabs_case; lra.
      + assert (Hmass : forall W, sum states (same W) <= 1).
        { intro W. destruct (in_dec (list_eq_dec Nat.eq_dec) W states) as [HW | HW].
          - rewrite (sum_single _ _ W states_distinct HW), same_refl; auto using same_other, Qle_refl.
          - rewrite sum_zero; [lra |]. intros. apply same_other. congruence. }
        apply Qle_trans with (sum states (fun z => same X z + same Y z)).
        * apply sum_le. intros z _. pose proof (same_range X z). pose proof (same_range Y z). apply Qabs_case; lra.
        * rewrite (additive (sum_linear _)), (same_other X Y E). pose proof (Hmass X). pose proof (Hmass Y). lra.
  Qed.

  (* Link 8a. *)
  Lemma union_bound n : P_apart n <= sum vertices (P_differ n).
  Proof.
    unfold P_differ. rewrite <- (linear_sum (joint_linear n)). apply joint_le_on_colourings. intros X Y HX HY.
    change (1 - same X Y <= count vertices (differ X Y)). destruct (existsb (differ X Y) vertices) eqn:E.
    - apply existsb_exists in E as (v & Hv & E). pose proof (count_positive _ _ v Hv E).
      pose proof (same_range X Y). lra.
    - pose proof (count_nonneg vertices (differ X Y)). enough (X = Y) as <- by (rewrite same_refl; lra).
      apply colouring_ext; auto. now apply none_differ.
  Qed.

  Lemma le_greatest m v : In v vertices -> P_differ (m * k) v <= greatest m.
  Proof.
    unfold greatest. induction vertices; [easy |]. intros [-> | H]; simpl; apply Q.max_le_iff; auto using Qle_refl.
  Qed.

  Lemma greatest_nonneg m : 0 <= greatest m.
  Proof. unfold greatest. induction vertices; simpl; [lra | apply Q.max_le_iff; auto]. Qed.

  Lemma greatest_le m b : 0 <= b -> (forall v, In v vertices -> P_differ (m * k) v <= b) -> greatest m <= b.
  Proof. unfold greatest. induction vertices; intros; simpl; [| apply Q.max_lub]; auto with datatypes. Qed.

  (* Link 8b. *)
  Lemma sum_le_greatest m : sum vertices (P_differ (m * k)) <= k * greatest m.
  Proof.
    eapply Qle_trans; [apply sum_le, le_greatest |]. rewrite sum_const. unfold vertices. rewrite seq_length. lra.
  Qed.

  Lemma tv_le_greatest m b : greatest m <= b -> tv x (m * k) <= k * b.
  Proof.
    pose proof (coupling_inequality (m * k)). pose proof (union_bound (m * k)). pose proof (sum_le_greatest m).
    pose proof (rational_nonneg k). nra.
  Qed.

  (** What one step does to the disagreements *)

  Lemma P_differ_le_1 n v : P_differ n v <= 1.
  Proof. apply joint_le_const. intro. apply indicator_range. Qed.

  Lemma P_differ_elsewhere n w : In w vertices -> w <> updated n -> P_differ (S n) w == P_differ n w.
  Proof.
    intros Hw Hother. apply (linear_ext (joint_linear n)). intros [X Y].
    etransitivity; [| apply (coupling_total C coupled (updated n) X Y), updated_is_vertex].
    apply (linear_ext (coupling_linear C coupled _ _ _)). intro. unfold differ. simpl.
    rewrite !colour_recolour by assumption. now destruct (Nat.eqb_spec w (updated n)).
  Qed.

  Lemma P_differ_updated n : P_differ (S n) (updated n) == joint n (fun XY => P_fail C (updated n) (fst XY) (snd XY)).
  Proof.
    apply (linear_ext (joint_linear n)). intro. apply (linear_ext (coupling_linear C coupled _ _ _)). intro.
    unfold differ. simpl. now rewrite !colour_recolour, Nat.eqb_refl by apply updated_is_vertex.
  Qed.

  (* The heart of both arguments: take the mean of "P_fail <= j * r" over the pair. *)
  Lemma P_differ_recurrence n r : (forall X Y, P_fail C (updated n) X Y <= disagreeing (updated n) X Y * r) ->
    P_differ (S n) (updated n) <= sum (neighbours (updated n)) (P_differ n) * r.
  Proof.
    intro H. rewrite P_differ_updated. unfold P_differ.
    rewrite <- (linear_sum (joint_linear n)), <- (linear_times (joint_linear n)).
    apply (monotone (joint_linear n)). intro. apply H.
  Qed.

  (** What one sweep does *)

  (* If a step leaves at most b at its vertex whenever all are at most a, then a sweep takes a to b. *)
  Lemma whole_sweep m a b : 0 <= b <= a -> greatest m <= a ->
    (forall n, (forall w, In w vertices -> P_differ n w <= a) -> P_differ (S n) (updated n) <= b) ->
    greatest (S m) <= b.
  Proof.
    intros Hab Hbefore Hstep.
    assert (H : forall j w, In w vertices -> P_differ (m * k + j) w <= a /\
      forall i, (i < j)%nat -> updated (m * k + i) = w -> P_differ (m * k + j) w <= b).
    { induction j as [| j IH]; intros w Hw.
      - rewrite Nat.add_0_r. pose proof (le_greatest m w Hw). split; [lra | lia].
      - rewrite Nat.add_succ_r. destruct (Nat.eq_dec w (updated (m * k + j))) as [-> | Hother].
        + assert (P_differ (S (m * k + j)) (updated (m * k + j)) <= b) by (apply Hstep; intros; now apply IH).
          split; intros; lra.
        + split; [| intros i Hi Hiw]; rewrite P_differ_elsewhere by assumption; [now apply IH |].
          apply (proj2 (IH w Hw) i); [| assumption]. assert (i <> j) by congruence. lia. }
    apply greatest_le; [lra |]. intros v Hv. destruct (updated_in_each_sweep m v Hv) as (i & Hi & Hiv).
    replace (S m * k)%nat with (m * k + k)%nat by lia. now apply (proj2 (H k v Hv) i).
  Qed.

  Lemma greatest_le_1 m : greatest m <= 1.
  Proof. apply greatest_le; [lra |]. intros. apply P_differ_le_1. Qed.

  Lemma first_sweep b : 0 <= b -> (forall v X Y, In v vertices -> P_fail C v X Y <= b) -> greatest 1 <= b.
  Proof.
    intros Hb H. pose proof (greatest_le_1 0). apply (whole_sweep 0 (1 + b)); [lra | lra |]. intros n _.
    rewrite P_differ_updated. apply joint_le_const. intro. apply H, updated_is_vertex.
  Qed.

  Lemma next_sweep (d : nat) f m : degrees_at_most d -> 0 <= f -> d * f <= 1 ->
    (forall v X Y, In v vertices -> P_fail C v X Y <= disagreeing v X Y * f) ->
    greatest (S m) <= d * f * greatest m.
  Proof.
    intros Hd Hf Hdf H. pose proof (greatest_nonneg m) as Hp.
    assert (0 <= d * f) by (pose proof (rational_nonneg d); nra).
    apply (whole_sweep m (greatest m)); [nra | lra |]. intros n Hn. pose proof (updated_is_vertex n) as Hv.
    eapply Qle_trans; [apply (P_differ_recurrence n f); auto |].
    enough (sum (neighbours (updated n)) (P_differ n) <= d * greatest m) by nra.
    eapply Qle_trans; [apply sum_le; intros w Hw; apply Hn, (neighbour_is_vertex _ _ Hw) |].
    rewrite sum_const. apply Qmult_le_compat_r; [now apply rational_le, Hd | assumption].
  Qed.
End TwoCopies.
