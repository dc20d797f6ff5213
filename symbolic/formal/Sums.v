(* Finite sums, counting and expectations, in the rationals. Nothing here is about graphs. *)
From Coq Require Import List Permutation Arith QArith Qabs Lia Lqa Morphisms.
From Sweep Require Import Statements.
Import ListNotations.

(** Natural numbers as rationals *)

Lemma rational_0 : rational 0 == 0.
Proof. reflexivity. Qed.

Lemma rational_add a b : rational (a + b) == a + b.
Proof. unfold rational. now rewrite Nat2Z.inj_add, inject_Z_plus. Qed.

Lemma rational_mul a b : rational (a * b) == a * b.
Proof. unfold rational. now rewrite Nat2Z.inj_mul, inject_Z_mult. Qed.

Lemma rational_S n : rational (S n) == 1 + n.
Proof. apply (rational_add 1 n). Qed.

Lemma rational_le (a b : nat) : (a <= b)%nat -> a <= b.
Proof. intro. unfold rational. rewrite <- Zle_Qle. lia. Qed.

Lemma rational_lt (a b : nat) : (a < b)%nat -> a + 1 <= b.
Proof. intro H. apply rational_le in H. rewrite rational_S in H. lra. Qed.

Lemma rational_nonneg (n : nat) : 0 <= n.
Proof. apply (rational_le 0). lia. Qed.

Lemma length_positive {T} (l : list T) t : In t l -> 1 <= length l.
Proof. intro H. apply (rational_le 1). destruct l; [easy | simpl; lia]. Qed.

(** Fractions *)

Lemma div_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a / b.
Proof. intros. apply Qmult_le_0_compat; [| apply Qinv_le_0_compat]; assumption. Qed.

Lemma div_le_div a b c d : 0 < b -> 0 < d -> a * d <= c * b -> a / b <= c / d.
Proof.
  intros. apply Qle_shift_div_l; [assumption |].
  setoid_replace (a / b * d) with (a * d / b) by (field; lra). now apply Qle_shift_div_r.
Qed.

Lemma power_S a m : a ^ Z.of_nat (S m) == a * a ^ Z.of_nat m.
Proof. rewrite Nat2Z.inj_succ, <- Z.add_1_l. apply Qpower.Qpower_plus'. lia. Qed.

(** Indicators and sums *)

Definition indicator (b : bool) : Q := if b then 1 else 0.
Definition count {T} (l : list T) (test : T -> bool) : Q := sum l (fun t => indicator (test t)).

Lemma indicator_range b : 0 <= indicator b <= 1.
Proof. destruct b; simpl; lra. Qed.

Lemma sum_nil {T} (f : T -> Q) : sum [] f == 0.
Proof. reflexivity. Qed.

Lemma sum_cons {T} t l (f : T -> Q) : sum (t :: l) f == f t + sum l f.
Proof. apply Qred_correct. Qed.

Global Arguments sum : simpl never.
Global Arguments rational : simpl never.

Ltac by_terms l := induction l; rewrite ?sum_cons, ?sum_nil.

Lemma sum_le {T} l (f g : T -> Q) : (forall t, In t l -> f t <= g t) -> sum l f <= sum l g.
Proof. by_terms l; intro H; [lra | apply Qplus_le_compat; auto with datatypes]. Qed.

Lemma sum_ext {T} l (f g : T -> Q) : (forall t, In t l -> f t == g t) -> sum l f == sum l g.
Proof. intro H. apply Qle_antisym; apply sum_le; intros t Ht; rewrite (H t Ht); lra. Qed.

Lemma sum_const {T} (l : list T) c : sum l (fun _ => c) == length l * c.
Proof. by_terms l; simpl length; [rewrite rational_0 | rewrite rational_S, IHl]; ring. Qed.

Lemma sum_nonneg {T} l (f : T -> Q) : (forall t, 0 <= f t) -> 0 <= sum l f.
Proof. intro H. by_terms l; [| specialize (H a)]; lra. Qed.

Lemma term_le_sum {T} l (f : T -> Q) t : (forall t, 0 <= f t) -> In t l -> f t <= sum l f.
Proof.
  intro H. by_terms l; [easy |]. pose proof (sum_nonneg l f H). pose proof (H a).
  intros [-> | Ht]; [| apply IHl in Ht]; lra.
Qed.

Lemma sum_map {S T} (h : S -> T) l f : sum (map h l) f == sum l (fun s => f (h s)).
Proof. induction l; simpl map; rewrite ?sum_cons, ?IHl; reflexivity. Qed.

Lemma sum_permutation {T} (l l' : list T) f : Permutation l l' -> sum l f == sum l' f.
Proof. induction 1; rewrite ?sum_cons; lra. Qed.

Lemma sum_filter {T} (test : T -> bool) l f : sum (filter test l) f == sum l (fun t => indicator (test t) * f t).
Proof.
  induction l; [reflexivity |]. simpl filter. rewrite sum_cons, <- IHl.
  destruct (test a); rewrite ?sum_cons; simpl; ring.
Qed.

Lemma count_length {T} (l : list T) test : count l test == length (filter test l).
Proof.
  rewrite <- (Qmult_1_r (length _)), <- sum_const, sum_filter. apply sum_ext. intros. ring.
Qed.

Lemma count_nonneg {T} (l : list T) test : 0 <= count l test.
Proof. apply sum_nonneg. intro. apply indicator_range. Qed.

Lemma count_le_length {T} (l : list T) test : count l test <= length l.
Proof. rewrite <- (Qmult_1_r (length l)), <- sum_const. apply sum_le. intros. apply indicator_range. Qed.

Lemma count_positive {T} (l : list T) test t : In t l -> test t = true -> 1 <= count l test.
Proof. intros. rewrite count_length. apply (length_positive _ t), filter_In. auto. Qed.

Lemma sum_zero {T} l (f : T -> Q) : (forall t, In t l -> f t == 0) -> sum l f == 0.
Proof. intro H. rewrite (sum_ext l f _ H), sum_const. ring. Qed.

Lemma sum_single {T} l (f : T -> Q) t : NoDup l -> In t l -> (forall s, s <> t -> f s == 0) -> sum l f == f t.
Proof.
  intros Hl Ht Hf. induction Hl as [| s l Hs Hl IH]; [easy |]. rewrite sum_cons. destruct Ht as [-> | Ht].
  - rewrite sum_zero; [ring |]. intros. apply Hf. congruence.
  - rewrite (IH Ht), Hf; [ring | congruence].
Qed.

(** Sums and expectations share their laws, so those are proved once. *)

Record linear {T} (E : (T -> Q) -> Q) : Prop := {
  monotone : forall f g, (forall t, f t <= g t) -> E f <= E g;
  additive : forall f g, E (fun t => f t + g t) == E f + E g;
  homogeneous : forall c f, E (fun t => c * f t) == c * E f }.
Arguments monotone {T E}.
Arguments additive {T E}.
Arguments homogeneous {T E}.

Lemma sum_linear {T} (l : list T) : linear (sum l).
Proof. split; intros; [now apply sum_le | by_terms l; lra | by_terms l; rewrite ?IHl; ring]. Qed.

Lemma mean_linear {T} (l : list T) : linear (mean l).
Proof.
  unfold mean, Qdiv. split; intros.
  - apply Qmult_le_compat_r; [now apply sum_le | apply Qinv_le_0_compat, rational_nonneg].
  - rewrite (additive (sum_linear l)). ring.
  - rewrite (homogeneous (sum_linear l)). ring.
Qed.

Lemma mean_ext {T} l (f g : T -> Q) : (forall t, In t l -> f t == g t) -> mean l f == mean l g.
Proof. intro H. unfold mean. now rewrite (sum_ext l f g H). Qed.

Lemma mean_const {T} (l : list T) t c : In t l -> mean l (fun _ => c) == c.
Proof. intro H. apply length_positive in H. unfold mean. rewrite sum_const. field. lra. Qed.

Section Linear.
  Context {T} {E : (T -> Q) -> Q} (L : linear E).

  Lemma linear_ext f g : (forall t, f t == g t) -> E f == E g.
  Proof. intro H. apply Qle_antisym; apply (monotone L); intro t; rewrite (H t); lra. Qed.

  Lemma linear_times c f : E (fun t => f t * c) == E f * c.
  Proof. rewrite (Qmult_comm (E f)), <- (homogeneous L). apply linear_ext. intro. ring. Qed.

  Lemma linear_zero : E (fun _ => 0) == 0.
  Proof. rewrite (linear_ext _ (fun _ => 0 * 0)), (homogeneous L 0 (fun _ => 0)) by reflexivity. ring. Qed.

  Lemma linear_nonneg f : (forall t, 0 <= f t) -> 0 <= E f.
  Proof. intro. rewrite <- linear_zero. now apply (monotone L). Qed.

  Lemma linear_minus f g : E (fun t => f t - g t) == E f - E g.
  Proof.
    rewrite (linear_ext f (fun t => (f t - g t) + g t)) by (intro; ring).
    rewrite (additive L (fun t => f t - g t)). ring.
  Qed.

  Lemma linear_abs f : Qabs (E f) <= E (fun t => Qabs (f t)).
  Proof.
    apply Qabs_case; intros _; [apply (monotone L); intro; apply Qle_Qabs |].
    setoid_replace (- E f) with (-1 * E f) by ring. rewrite <- (homogeneous L).
    apply (monotone L). intro t. apply Qabs_case; lra.
  Qed.

  Lemma linear_sum {S} (l : list S) f : E (fun t => sum l (fun s => f s t)) == sum l (fun s => E (f s)).
  Proof.
    induction l; [apply linear_zero |]. rewrite sum_cons, <- IHl, <- (additive L).
    apply linear_ext. intro. now rewrite sum_cons.
  Qed.

  (* One random choice, and then another that depends on it. *)
  Lemma linear_then {S} (F : T -> (S -> Q) -> Q) : (forall t, linear (F t)) -> linear (fun f => E (fun t => F t f)).
  Proof.
    intro H. split; intros.
    - apply (monotone L). intro. now apply (monotone (H t)).
    - rewrite <- (additive L). apply linear_ext. intro. apply (additive (H t)).
    - rewrite <- (homogeneous L). apply linear_ext. intro. apply (homogeneous (H t)).
  Qed.
End Linear.

Lemma point_linear {T} (t : T) : linear (fun f => f t).
Proof. split; intros; auto; reflexivity. Qed.

Lemma weighted_linear {T} (t : T) w : 0 <= w -> linear (fun f => w * f t).
Proof. split; intros; [specialize (H0 t); nra | ring | ring]. Qed.

Lemma plus_linear {T} (E F : (T -> Q) -> Q) : linear E -> linear F -> linear (fun f => E f + F f).
Proof.
  intros LE LF. split; intros.
  - apply Qplus_le_compat; [now apply (monotone LE) | now apply (monotone LF)].
  - rewrite (additive LE), (additive LF). ring.
  - rewrite (homogeneous LE), (homogeneous LF). ring.
Qed.
