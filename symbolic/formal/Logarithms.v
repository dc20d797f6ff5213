(* From a geometric bound on TV to a number of steps. Only this file needs the real numbers. *)
From Coq Require Import Reals List QArith Qreals Lia Lra.
From Sweep Require Import Statements Sums Stationarity.
Open Scope R_scope.

Lemma Q2R_rational n : Q2R (rational n) = INR n.
Proof. rewrite INR_IZR_INZ. unfold Q2R. simpl. lra. Qed.

Lemma Q2R_power a m : Q2R (a ^ Z.of_nat m) = Q2R a ^ m.
Proof.
  induction m as [| m IH]; [unfold Q2R; simpl; lra |]. now rewrite (Qeq_eqR _ _ (power_S a m)), Q2R_mult, IH.
Qed.

Lemma Q2R_quotient a b : 0 < Q2R b -> Q2R (a / b) = Q2R a / Q2R b.
Proof. intro H. apply Q2R_div. intro E. apply Qeq_eqR in E. rewrite RMicromega.Q2R_0 in E. lra. Qed.

Lemma ln_quotient a b : 0 < a -> 0 < b -> ln (a / b) = ln a - ln b.
Proof. intros. unfold Rdiv. rewrite ln_mult, ln_Rinv; auto using Rinv_0_lt_compat. Qed.

(* Links 10 and 11: solve scale * (a / b) ^ m = eps for m, and round up to a whole sweep. *)
Lemma geometric_mixing {G : Sampler} x (scale a b : Q) eps :
  In x states -> 0 < Q2R a < Q2R b -> 0 < eps < Q2R scale ->
  (forall m, (1 <= m)%nat -> (tv x (m * k) <= scale * (a / b) ^ Z.of_nat m)%Q) ->
  mixes_within x eps (INR k * ((ln (Q2R scale) - ln eps) / ln (Q2R b / Q2R a) + 1)).
Proof.
  intros Hx Hab Heps Htv. rewrite ln_quotient by lra.
  assert (Hrate : ln (Q2R a) < ln (Q2R b)) by now apply ln_increasing.
  assert (Hdrop : ln eps < ln (Q2R scale)) by now apply ln_increasing.
  set (m0 := (ln (Q2R scale) - ln eps) / (ln (Q2R b) - ln (Q2R a))).
  assert (Hsolves : m0 * (ln (Q2R b) - ln (Q2R a)) = ln (Q2R scale) - ln eps) by (unfold m0; field; lra).
  destruct (archimed m0) as [Habove Hnear]. assert (Hup : (0 < up m0)%Z) by (apply lt_IZR; nra).
  set (m := Z.to_nat (up m0)).
  assert (Hm : INR m = IZR (up m0)) by (unfold m; rewrite INR_IZR_INZ, Z2Nat.id; [easy | lia]).
  exists (m * k)%nat. split; [rewrite mult_INR; pose proof (pos_INR k); nra |]. intros later Hlater.
  eapply Rle_trans; [apply Qle_Rle; eapply Qle_trans; [apply (tv_later x _ _ Hx Hlater) | apply Htv; lia] |].
  rewrite Q2R_mult, Q2R_power, Q2R_quotient by lra.
  assert (Hratio : 0 < Q2R a / Q2R b) by (apply Rdiv_lt_0_compat; lra). pose proof (pow_lt _ m Hratio).
  apply Rlt_le, ln_lt_inv; [nra | lra |]. rewrite ln_mult, ln_pow, ln_quotient by lra. nra.
Qed.
