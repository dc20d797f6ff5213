(* Each statement of Statements.v, proved. *)
From Coq Require Import Reals List Permutation QArith Qreals Lia Lra.
From Sweep Require Import Statements Sums Stationarity Coupling PermutationCoupling OptimalCoupling Logarithms.
Open Scope Q_scope.

Theorem stationarity : Stationarity.
Proof. intros G y. apply rho_is_stationary. intro v. apply Permutation_in, each_vertex_once. Qed.

Theorem tv_never_increases : Tv_never_increases.
Proof. intro G. apply tv_step. Qed.

Theorem permutation_bound : Permutation_bound.
Proof.
  intros G x d m Hx Hd Hd1 Hq Hm. eapply Qle_trans.
  - apply (tv_le_greatest permutation_coupling); [apply (permutation_is_coupling d Hd); nia | assumption |].
    now apply (permutation_sweeps d).
  - apply Qle_lteq. right. unfold Qdiv. ring.
Qed.

Theorem theorem_8_1 : Theorem_8_1.
Proof.
  intros G x d eps Hx Hd Hd1 Hq Heps Hk. pose proof (le_INR _ _ Hd1) as Rd. pose proof (lt_INR _ _ Hq) as Rq.
  rewrite !mult_INR in Rq. simpl in Rd, Rq.
  pose proof (geometric_mixing x (k / d) (2 * d * d) q eps Hx) as H.
  change 2 with (rational 2) in H at 1 2 4.
  rewrite Q2R_quotient, !Q2R_mult, !Q2R_rational, (ln_quotient (INR k)) in H by (rewrite ?Q2R_rational; nra).
  replace (INR 2) with 2%R in H by (simpl; lra).
  replace (ln (INR k) - ln eps - ln (INR d))%R with (ln (INR k) - ln (INR d) - ln eps)%R by ring.
  apply H; [nra | | intros; apply permutation_bound; auto with arith].
  assert (INR k / INR d * INR d = INR k)%R by (field; lra). nra.
Qed.

Theorem dobrushin_recurrence : Dobrushin_recurrence.
Proof.
  intros G x d p n Hx Hd Hq Hp. pose proof (optimal_is_coupling d Hd Hq) as coupled.
  eapply Qle_trans; [apply (coupling_inequality _ coupled x Hx) |].
  eapply Qle_trans; [now apply union_bound |]. apply sum_le. now apply (recurrence_dominates d).
Qed.

Theorem dobrushin_bound : Dobrushin_bound.
Proof.
  intros G x d m Hx Hd Hq. apply (tv_le_greatest optimal_coupling).
  - apply (optimal_is_coupling d Hd). lia.
  - assumption.
  - apply optimal_sweeps; assumption || lia.
Qed.

Theorem dobrushin_steps : Dobrushin_steps.
Proof.
  intros G x d eps Hx Hd Hd1 Hq Heps. pose proof (le_INR _ _ Hd1) as Rd. pose proof (lt_INR _ _ Hq) as Rq.
  pose proof (le_INR _ _ has_a_vertex) as Rk. rewrite mult_INR in Rq. simpl in Rd, Rq, Rk.
  pose proof (geometric_mixing x k d (q - d) eps Hx) as H. rewrite Q2R_minus, !Q2R_rational in H.
  apply H; [lra | lra |]. intros. now apply dobrushin_bound.
Qed.
