(* The coupling of Dobrushin's bound: the two new colours agree as often as their laws allow. *)
From Coq Require Import List Arith Bool QArith Qabs Qminmax Lia Lqa.
From Sweep Require Import Statements Sums Stationarity Coupling.

Ltac by_cases_of_min a b := destruct (Q.min_spec a b) as [[? ->] | [? ->]].

(** Any two laws u and w on a finite set *)
Section TwoLaws.
  Context (values : list nat).

  Definition distance u w := (1 # 2) * sum values (fun c => Qabs (u c - w c)).
  Definition excess (u w : nat -> Q) c := u c - Qmin (u c) (w c).

  (* Agree on the overlap of the laws. Otherwise draw from the two excesses independently. *)
  Definition optimal u w (g : nat * nat -> Q) :=
    sum values (fun c => Qmin (u c) (w c) * g (c, c)) +
    sum values (fun a => sum values (fun b => excess u w a * excess w u b / distance u w * g (a, b))).

  Lemma excess_nonneg u w c : 0 <= excess u w c.
  Proof. unfold excess. by_cases_of_min (u c) (w c); lra. Qed.

  Lemma distance_sym u w : distance u w == distance w u.
  Proof. apply Qmult_comp; [reflexivity |]. apply sum_ext. intros. now rewrite Qabs_Qminus. Qed.

  Lemma optimal_linear u w : (forall c, 0 <= u c) -> (forall c, 0 <= w c) -> linear (optimal u w).
  Proof.
    intros Hu Hw. apply plus_linear.
    - eapply (linear_then (sum_linear _) (fun c g => _ * g (c, c))). intro. now apply weighted_linear, Q.min_glb.
    - eapply (linear_then (sum_linear _) (fun a g => sum _ (fun b => _ * g (a, b)))). intro a.
      eapply (linear_then (sum_linear _) (fun b g => _ * g (a, b))). intro b.
      apply weighted_linear, div_nonneg; repeat apply Qmult_le_0_compat; auto using excess_nonneg; [lra |].
      apply sum_nonneg. intro. apply Qabs_nonneg.
  Qed.

  Lemma total_excess u w : sum values u == sum values w -> sum values (excess u w) == distance u w.
  Proof.
    intro H.
    enough (sum values (fun c => Qabs (u c - w c)) == 2 * sum values (excess u w) + sum values w - sum values u)
      by (unfold distance; lra).
    rewrite <- (homogeneous (sum_linear _)), <- (additive (sum_linear _)), <- (linear_minus (sum_linear _)).
    apply sum_ext. intros c _. unfold excess. by_cases_of_min (u c) (w c); apply Qabs_case; lra.
  Qed.

  Lemma excess_row u w a : sum values u == sum values w -> In a values ->
    sum values (fun b => excess u w a * excess w u b / distance u w) == excess u w a.
  Proof.
    intros H Ha. unfold Qdiv. rewrite (linear_times (sum_linear _)), (homogeneous (sum_linear _)).
    rewrite (total_excess w u), (distance_sym w u) by now symmetry.
    destruct (Qeq_dec (distance u w) 0) as [E | E]; [| now field].
    pose proof (term_le_sum values _ a (excess_nonneg u w) Ha) as Hle. rewrite (total_excess u w H) in Hle.
    pose proof (excess_nonneg u w a). rewrite E. lra.
  Qed.

  Lemma optimal_first u w f : sum values u == sum values w ->
    optimal u w (fun new => f (fst new)) == sum values (fun c => u c * f c).
  Proof.
    intro H. unfold optimal. simpl. rewrite <- (additive (sum_linear _)). apply sum_ext. intros a Ha.
    rewrite (linear_times (sum_linear _)), excess_row by assumption. unfold excess. ring.
  Qed.

  Lemma optimal_second u w f : sum values u == sum values w ->
    optimal u w (fun new => f (snd new)) == sum values (fun c => w c * f c).
  Proof.
    intro H. rewrite <- (optimal_first w u) by now symmetry. unfold optimal. simpl. apply Qplus_comp.
    - apply sum_ext. intros. now rewrite Q.min_comm.
    - rewrite (linear_sum (sum_linear _)). do 2 (apply sum_ext; intros). rewrite distance_sym. unfold Qdiv. ring.
  Qed.

  Lemma optimal_disagrees u w : sum values u == sum values w ->
    optimal u w (fun new => indicator (negb (fst new =? snd new))) == distance u w.
  Proof.
    intro H. unfold optimal. simpl. rewrite sum_zero by (intros; rewrite Nat.eqb_refl; simpl; ring).
    rewrite Qplus_0_l. etransitivity; [| apply (total_excess u w H)]. apply sum_ext. intros a Ha.
    etransitivity; [| apply (excess_row u w a H Ha)]. apply sum_ext. intros b _.
    destruct (Nat.eqb_spec a b) as [<- | _]; simpl; [| ring].
    unfold excess, Qdiv. rewrite (Q.min_comm (w a)). by_cases_of_min (u a) (w a); ring.
  Qed.
End TwoLaws.

(** The laws of the new colour in two copies *)
Section OneStep.
  Context {G : Sampler}.

  Definition free_colours v X := count colours (is_free v X).
  Definition law v X c := indicator (is_free v X c) / free_colours v X.
  Definition optimal_coupling : joint_step := fun v X Y => optimal colours (law v X) (law v Y).

  (* The TV between the two laws, and the number of free colours in the copy that has more. *)
  Definition influence v X Y := distance colours (law v X) (law v Y).
  Definition F v X Y := Qmax (free_colours v X) (free_colours v Y).

  Lemma free_colours_positive v X : (degree v < q)%nat -> 0 < free_colours v X.
  Proof. intro H. apply rational_lt in H. pose proof (free_count v X). unfold free_colours. lra. Qed.

  Lemma law_is_uniform v X f : sum colours (fun c => law v X c * f c) == mean (free v X) f.
  Proof.
    unfold mean, free, law, free_colours, Qdiv. rewrite <- count_length, sum_filter, <- (linear_times (sum_linear _)).
    apply sum_ext. intros. ring.
  Qed.

  Lemma law_total v X : (degree v < q)%nat -> sum colours (law v X) == 1.
  Proof.
    intro H. destruct (some_free_colour v X H) as [c Hc]. rewrite <- (mean_const _ c 1 Hc), <- law_is_uniform.
    apply sum_ext. intros. ring.
  Qed.

  Lemma optimal_is_coupling d : degrees_at_most d -> (d < q)%nat -> is_coupling optimal_coupling.
  Proof.
    intros Hd Hq. assert (Hroom : forall v, In v vertices -> (degree v < q)%nat).
    { intros v Hv. specialize (Hd v Hv). lia. }
    unfold optimal_coupling. split; intros v X Y.
    - apply optimal_linear; intro; apply div_nonneg; apply indicator_range || apply count_nonneg.
    - intros c Hv. rewrite (optimal_first _ _ _ (fun _ => c)), (linear_times (sum_linear _)), law_total;
        rewrite ?law_total; auto; ring.
    - intros. rewrite optimal_first by (rewrite !law_total; now auto). apply law_is_uniform.
    - intros. rewrite optimal_second by (rewrite !law_total; now auto). apply law_is_uniform.
  Qed.

  (* Link 1, for any number of disagreeing neighbours. *)
  Lemma influence_of_counts v X Y : (degree v < q)%nat -> influence v X Y == (F v X Y - B0 v X Y) / F v X Y.
  Proof.
    intro Hq. pose proof (free_colours_positive v X Hq) as HX. pose proof (free_colours_positive v Y Hq) as HY.
    unfold influence. rewrite <- total_excess by now rewrite !law_total. unfold excess.
    rewrite (linear_minus (sum_linear _)), law_total by assumption.
    assert (0 < F v X Y) by (apply Q.max_lt_iff; auto).
    enough (sum colours (fun c => Qmin (law v X c) (law v Y c)) == B0 v X Y / F v X Y) as -> by (field; lra).
    unfold B0, count, Qdiv at 1. rewrite <- (linear_times (sum_linear _)). apply sum_ext. intros c _.
    unfold law, F, Qdiv. set (a := free_colours v X) in *. set (b := free_colours v Y) in *.
    pose proof (Qinv_lt_0_compat a HX). pose proof (Qinv_lt_0_compat b HY).
    pose proof (Qinv_lt_contravar a b HX HY). pose proof (Qinv_lt_contravar b a HY HX).
    destruct (Q.max_spec a b) as [[? ->] | [? ->]], (is_free v X c), (is_free v Y c); simpl indicator;
      (rewrite Q.min_l by lra) || (rewrite Q.min_r by lra); lra.
  Qed.

  Lemma lost_colours v X Y : free_colours v X - B0 v X Y <= disagreeing v X Y.
  Proof.
    apply Qle_trans with (count colours (fun c => is_free v X c && negb (is_free v Y c))).
    - unfold free_colours, B0, count. rewrite <- (linear_minus (sum_linear _)). apply sum_le. intros c _.
      now destruct (is_free v X c), (is_free v Y c).
    - apply (colours_le_holders Y). intros c Hc. apply andb_true_iff in Hc as [HX HY].
      apply negb_true_iff, taken_by_neighbour in HY as (w & Hw & <-). exists w. repeat split; [assumption |].
      apply negb_true_iff, Nat.eqb_neq. now apply (is_free_spec v X).
  Qed.

  (* Link 2a, for any number of disagreeing neighbours: each takes away at most one free colour. *)
  Lemma one_neighbour_one_colour v X Y : F v X Y - B0 v X Y <= disagreeing v X Y.
  Proof.
    pose proof (lost_colours v X Y). pose proof (lost_colours v Y X).
    assert (B0 v X Y == B0 v Y X) by (apply sum_ext; intros; now rewrite andb_comm).
    assert (disagreeing v X Y == disagreeing v Y X) by (apply sum_ext; intros; unfold differ; now rewrite Nat.eqb_sym).
    unfold F. destruct (Q.max_spec (free_colours v X) (free_colours v Y)) as [[_ ->] | [_ ->]]; lra.
  Qed.

  (* Link 3. *)
  Lemma enough_free_colours (d : nat) v X Y : (degree v <= d)%nat -> q - d <= F v X Y.
  Proof.
    intro Hd. apply rational_le in Hd. pose proof (free_count v X). apply Q.max_le_iff. left. unfold free_colours. lra.
  Qed.

  (* Link 6a. *)
  Lemma optimal_failure_per_neighbour (d : nat) v X Y : (degree v <= d < q)%nat ->
    P_fail optimal_coupling v X Y <= disagreeing v X Y * / (q - d).
  Proof.
    intros [Hd Hq]. unfold P_fail, optimal_coupling. rewrite optimal_disagrees by (rewrite !law_total; lia || easy).
    fold (influence v X Y). rewrite influence_of_counts by lia. apply rational_lt in Hq.
    pose proof (enough_free_colours d v X Y Hd). pose proof (one_neighbour_one_colour v X Y).
    assert (0 <= disagreeing v X Y) by apply count_nonneg. apply div_le_div; nra.
  Qed.
End OneStep.

Section Sweeps.
  Context {G : Sampler} (d : nat) (Hd : degrees_at_most d) (Hq : (d < q)%nat) (x : list nat) (start : In x states).
  Let coupled := optimal_is_coupling d Hd Hq.
  Let p := greatest optimal_coupling x.

  Lemma room_nonneg (j : nat) : (j <= d)%nat -> 0 <= / (q - j).
  Proof. intro. apply Qinv_le_0_compat. assert (j <= q) by (apply rational_le; lia). lra. Qed.

  (* Dobrushin's recurrence bounds the probability of a disagreement at each vertex. *)
  Lemma recurrence_dominates bound : follows_recurrence bound ->
    forall n v, In v vertices -> P_differ optimal_coupling x n v <= bound n v.
  Proof.
    intro H. pose proof (P_differ_le_1 _ coupled x start) as Hone. induction n as [| n IH]; intros v Hv.
    - eapply Qle_trans; [apply Hone | now apply (H O)].
    - eapply Qle_trans; [| apply (H n v Hv)]. destruct (Nat.eqb_spec v (updated n)) as [-> | Hother].
      + apply Q.min_glb; [apply Hone |]. specialize (Hd _ Hv) as Hdegree. eapply Qle_trans.
        * apply (P_differ_recurrence _ coupled). intros.
          apply (optimal_failure_per_neighbour (degree (updated n))). lia.
        * apply Qmult_le_compat_r; [| now apply room_nonneg]. apply sum_le. eauto using neighbour_is_vertex.
      + rewrite P_differ_elsewhere; auto.
  Qed.

  (* Link 5. *)
  Lemma optimal_first_sweep : p 1 <= d * / (q - d).
  Proof.
    pose proof (room_nonneg d (le_n d)). apply first_sweep; auto using Qmult_le_0_compat, rational_nonneg.
    intros v X Y Hv. eapply Qle_trans; [apply (optimal_failure_per_neighbour d); auto |].
    apply Qmult_le_compat_r; [| assumption]. eapply Qle_trans; [apply count_le_length | now apply rational_le, Hd].
  Qed.

  (* Link 6c. *)
  Lemma optimal_next_sweep m : (2 * d <= q)%nat -> p (S m) <= d * / (q - d) * p m.
  Proof.
    intro H. apply next_sweep; auto using room_nonneg, optimal_failure_per_neighbour.
    apply rational_le in H. rewrite rational_mul in H. change (rational 2) with 2 in H.
    pose proof (rational_lt d q Hq). apply Qle_shift_div_r; lra.
  Qed.

  (* Link 7. *)
  Lemma optimal_sweeps m : (2 * d <= q)%nat -> p m <= (d / (q - d)) ^ Z.of_nat m.
  Proof.
    intro H. induction m as [| m IH]; [now apply greatest_le_1 |].
    eapply Qle_trans; [now apply optimal_next_sweep |]. rewrite power_S. fold (d / (q - d)).
    assert (0 <= d / (q - d)) by (apply Qmult_le_0_compat; auto using rational_nonneg, room_nonneg). nra.
  Qed.
End Sweeps.
