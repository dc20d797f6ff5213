(* One copy of the chain: each step is symmetric, so rho is stationary and TV never increases. *)
From Coq Require Import List Permutation Arith Bool FinFun QArith Qabs Lia Lqa.
From Sweep Require Import Statements Sums.
Import ListNotations.

Definition same (x y : list nat) : Q := if list_eq_dec Nat.eq_dec x y then 1 else 0.

Lemma same_refl x : same x x == 1.
Proof. unfold same. now destruct list_eq_dec. Qed.

Lemma same_other x y : x <> y -> same x y == 0.
Proof. unfold same. now destruct list_eq_dec. Qed.

Lemma same_range x y : 0 <= same x y <= 1.
Proof. unfold same. destruct list_eq_dec; lra. Qed.

Lemma NoDup_append {T} (l l' : list T) : NoDup l -> NoDup l' -> (forall t, In t l -> ~ In t l') -> NoDup (l ++ l').
Proof.
  induction 1 as [| t l Ht]; intros Hl' Hapart; [assumption |]. constructor; [| auto with datatypes].
  rewrite in_app_iff. specialize (Hapart t (in_eq t l)). tauto.
Qed.

Section OneCopy.
  Context {G : Sampler}.

  (** Vertices and the order *)

  Lemma in_vertices v : In v vertices <-> (v < k)%nat.
  Proof. unfold vertices. rewrite in_seq. lia. Qed.

  Lemma in_colours c : In c colours <-> (c < q)%nat.
  Proof. unfold colours. rewrite in_seq. lia. Qed.

  Lemma neighbour_is_vertex v w : In w (neighbours v) -> In w vertices.
  Proof. intro H. now apply filter_In in H. Qed.

  Lemma order_length : length order = k.
  Proof. rewrite (Permutation_length each_vertex_once). apply seq_length. Qed.

  Lemma updated_is_vertex n : In (updated n) vertices.
  Proof.
    apply (Permutation_in _ each_vertex_once), nth_In. rewrite order_length.
    apply Nat.mod_upper_bound. pose proof has_a_vertex. lia.
  Qed.

  Lemma updated_in_each_sweep m v : In v vertices -> exists j, (j < k)%nat /\ updated (m * k + j) = v.
  Proof.
    intro H. apply (Permutation_in _ (Permutation_sym each_vertex_once)) in H.
    destruct (In_nth _ _ 0%nat H) as (j & Hj & <-). rewrite order_length in Hj. exists j. split; [assumption |].
    unfold updated. f_equal. symmetry. apply (Nat.mod_unique _ _ m); lia.
  Qed.

  Lemma steps_S n : steps (S n) = steps n ++ [updated n].
  Proof. unfold steps. now rewrite seq_S, map_app. Qed.

  Lemma steps_are_vertices n : incl (steps n) vertices.
  Proof. intros v H. apply in_map_iff in H as (i & <- & _). apply updated_is_vertex. Qed.

  (** Colourings *)

  Lemma in_words n : forall x, In x (words n) <-> length x = n /\ incl x colours.
  Proof.
    induction n; intro x; simpl.
    - split; [now intros [<- | []] | destruct x; [auto | easy]].
    - rewrite in_flat_map. split.
      + intros (c & Hc & H). apply in_map_iff in H as (y & <- & H). apply IHn in H as [<- H].
        split; [reflexivity | now apply incl_cons].
      + destruct x as [| c y]; [easy |]. intros [[= Hn] H]. exists c. split; [apply H, in_eq |].
        apply in_map, IHn. split; [assumption |]. intros t Ht. now apply H, in_cons.
  Qed.

  Lemma words_distinct n : NoDup (words n).
  Proof.
    induction n; simpl; [repeat constructor; easy |].
    assert (H : NoDup colours) by apply seq_NoDup. induction H as [| c l Hc]; simpl; [constructor |].
    apply NoDup_append; [apply Injective_map_NoDup; [now intros x y [=] | assumption] | assumption |].
    intros x Hx Hx'. apply in_map_iff in Hx as (y & <- & _). apply in_flat_map in Hx' as (c' & Hc' & Hx').
    apply in_map_iff in Hx' as (y' & [= -> _] & _). contradiction.
  Qed.

  Lemma states_distinct : NoDup states.
  Proof. apply NoDup_filter, words_distinct. Qed.

  Lemma is_free_spec v x c : is_free v x c = true <-> forall w, In w (neighbours v) -> colour x w <> c.
  Proof.
    unfold is_free. rewrite forallb_forall.
    split; intros H w Hw; specialize (H w Hw); destruct (Nat.eqb_spec (colour x w) c); easy.
  Qed.

  Lemma is_free_ext v x y c : (forall w, In w (neighbours v) -> colour x w = colour y w) ->
    is_free v x c = is_free v y c.
  Proof.
    intro H. apply eq_true_iff_eq. rewrite !is_free_spec.
    split; intros Hc w Hw; [rewrite <- H | rewrite H]; auto.
  Qed.

  (* The states are indeed the proper colourings. *)
  Lemma in_states x : In x states <-> length x = k /\ forall v, In v vertices -> In (colour x v) (free v x).
  Proof.
    unfold states, free. rewrite filter_In, in_words, forallb_forall. split.
    - intros [[Hk Hq] H]. split; [assumption |]. intros v Hv. apply filter_In. split; [| auto].
      apply Hq, nth_In. rewrite Hk. now apply in_vertices.
    - intros [Hk H]. setoid_rewrite filter_In in H. repeat split; [assumption | | now apply H].
      intros c Hc. destruct (In_nth _ _ 0%nat Hc) as (v & Hv & <-). apply H, in_vertices. lia.
  Qed.

  Lemma state_length x : In x states -> length x = k.
  Proof. intro H. now apply in_states in H. Qed.

  Lemma own_colour_is_free v x : In x states -> In v vertices -> In (colour x v) (free v x).
  Proof. intro H. now apply in_states. Qed.

  Lemma colouring_ext x y : length x = k -> length y = k ->
    (forall v, In v vertices -> colour x v = colour y v) -> x = y.
  Proof. intros Hx Hy H. apply (nth_ext _ _ 0%nat 0%nat); [lia |]. intros. apply H, in_vertices. lia. Qed.

  Lemma recolour_length x v c : length (recolour x v c) = k.
  Proof. unfold recolour. rewrite map_length. apply seq_length. Qed.

  Lemma colour_recolour x v c w : In w vertices -> colour (recolour x v c) w = if w =? v then c else colour x w.
  Proof.
    intro H. apply in_vertices in H. unfold colour at 1, recolour. set (f := fun w => if w =? v then c else _).
    rewrite (nth_indep _ _ (f 0%nat)) by (now rewrite map_length; unfold vertices; rewrite seq_length).
    rewrite map_nth. unfold vertices. now rewrite seq_nth.
  Qed.

  Lemma free_recolour x v c : free v (recolour x v c) = free v x.
  Proof.
    apply filter_ext. intro. apply is_free_ext. intros w Hw. apply filter_In in Hw as [Hw Hvw].
    rewrite colour_recolour by assumption. destruct (Nat.eqb_spec w v) as [-> |]; [| reflexivity].
    now rewrite no_loops in Hvw.
  Qed.

  Lemma recolour_is_state x v c : In x states -> In c (free v x) -> In (recolour x v c) states.
  Proof.
    intros Hx Hc. apply in_states. split; [apply recolour_length |]. intros u Hu.
    rewrite colour_recolour by assumption. destruct (Nat.eqb_spec u v) as [-> | _]; [now rewrite free_recolour |].
    pose proof (own_colour_is_free u x Hx Hu) as Hown. apply filter_In in Hown as [Hq Hown], Hc as [_ Hc].
    apply filter_In. split; [assumption |]. rewrite is_free_spec in *. intros w Hw.
    rewrite colour_recolour by now apply (neighbour_is_vertex u).
    destruct (Nat.eqb_spec w v) as [-> | _]; [| auto].
    apply not_eq_sym, Hc, filter_In. apply filter_In in Hw. now rewrite undirected.
  Qed.

  (** [expect vs x f]: the mean of f after steps at vs from x *)

  Definition step v (f : list nat -> Q) x := mean (free v x) (fun c => f (recolour x v c)).
  Definition expect vs x f : Q := fold_right step f vs x.

  Lemma expect_linear vs : forall x, linear (expect vs x).
  Proof.
    induction vs as [| v vs IH]; intro x; [apply (point_linear x) |].
    apply (linear_then (mean_linear (free v x)) (fun c => expect vs (recolour x v c))). auto.
  Qed.

  Lemma expect_S n x f : expect (steps (S n)) x f = expect (steps n) x (step (updated n) f).
  Proof. unfold expect. now rewrite steps_S, fold_right_app. Qed.

  Lemma chance_expect vs y : forall x, chance vs x y == expect vs x (fun z => same z y).
  Proof. induction vs; intro x; [reflexivity |]. apply mean_ext. intros. apply IHvs. Qed.

  Lemma expect_by_chance vs f : forall x, In x states -> expect vs x f == sum states (fun y => chance vs x y * f y).
  Proof.
    induction vs as [| v vs IH]; intros x Hx.
    - change (f x == sum states (fun y => same x y * f y)). rewrite (sum_single _ _ x states_distinct Hx).
      + rewrite same_refl. ring.
      + intros. rewrite same_other by auto. ring.
    - etransitivity; [apply mean_ext; intros c Hc; apply IH, recolour_is_state; eassumption |].
      rewrite (linear_sum (mean_linear _)). apply sum_ext. intros. apply (linear_times (mean_linear _)).
  Qed.

  (** Detailed balance, and what follows from it *)

  Lemma chance_nonneg vs x y : 0 <= chance vs x y.
  Proof. rewrite chance_expect. apply (linear_nonneg (expect_linear vs x)). intro. apply same_range. Qed.

  Lemma one_step_chance v x y : In v vertices -> In y states ->
    chance [v] x y == same (recolour x v (colour y v)) y / length (free v x).
  Proof.
    intros Hv Hy. change (chance [v] x y) with (mean (free v x) (fun c => same (recolour x v c) y)).
    assert (Hother : forall c, c <> colour y v -> same (recolour x v c) y == 0).
    { intros c Hc. apply same_other. intros <-. now rewrite colour_recolour, Nat.eqb_refl in Hc. }
    apply Qdiv_comp; [| reflexivity]. destruct (list_eq_dec Nat.eq_dec (recolour x v (colour y v)) y) as [E | E].
    - apply (sum_single _ (fun c => same (recolour x v c) y)); [apply NoDup_filter, seq_NoDup | | assumption].
      rewrite <- (free_recolour x v (colour y v)), E. now apply own_colour_is_free.
    - rewrite same_other by assumption. apply sum_zero. intros c _.
      destruct (Nat.eq_dec c (colour y v)) as [-> |]; auto using same_other.
  Qed.

  Lemma recolour_back x v c : length x = k -> recolour (recolour x v c) v (colour x v) = x.
  Proof.
    intro. apply colouring_ext; auto using recolour_length. intros w Hw.
    rewrite !colour_recolour by assumption. destruct (Nat.eqb_spec w v); congruence.
  Qed.

  Lemma detailed_balance v x y : In v vertices -> In x states -> In y states -> chance [v] x y == chance [v] y x.
  Proof.
    intros Hv Hx Hy. rewrite !one_step_chance by assumption. apply state_length in Hx, Hy. unfold same.
    destruct list_eq_dec as [E | E], list_eq_dec as [E' | E'].
    - now rewrite <- (free_recolour x v (colour y v)), E.
    - destruct E'. rewrite <- E. now apply recolour_back.
    - destruct E. rewrite <- E'. now apply recolour_back.
    - unfold Qdiv. ring.
  Qed.

  Lemma row_sum v x : In v vertices -> In x states -> sum states (chance [v] x) == 1.
  Proof.
    intros Hv Hx. transitivity (expect [v] x (fun _ => 1)).
    - rewrite expect_by_chance by assumption. apply sum_ext. intros. ring.
    - apply (mean_const (free v x) (colour x v) 1). now apply own_colour_is_free.
  Qed.

  Lemma column_sum v y : In v vertices -> In y states -> sum states (fun x => chance [v] x y) == 1.
  Proof. intros Hv Hy. rewrite <- (row_sum v y Hv Hy). apply sum_ext. intros. now apply detailed_balance. Qed.

  Lemma step_keeps_sums v f : In v vertices -> sum states (step v f) == sum states f.
  Proof.
    intro Hv. etransitivity; [apply sum_ext; intros x Hx; apply (expect_by_chance [v] f x Hx) |].
    rewrite (linear_sum (sum_linear _)). apply sum_ext. intros y Hy.
    rewrite (linear_times (sum_linear _)), column_sum by assumption. ring.
  Qed.

  Lemma sum_same y : In y states -> sum states (fun x => same x y) == 1.
  Proof. intro Hy. rewrite (sum_single _ _ y states_distinct Hy); auto using same_refl, same_other. Qed.

  Lemma rho_is_stationary vs y : incl vs vertices -> In y states -> sum states (fun x => rho * chance vs x y) == rho.
  Proof.
    intros Hvs Hy. rewrite (homogeneous (sum_linear _)), (sum_ext _ _ _ (fun x _ => chance_expect vs y x)).
    enough (sum states (fun x => expect vs x (fun z => same z y)) == 1) as -> by ring.
    induction vs as [| v vs IH]; [now apply sum_same |].
    rewrite <- IH by (intros w Hw; now apply Hvs, in_cons). apply (step_keeps_sums v), Hvs, in_eq.
  Qed.

  Lemma tv_step x n : In x states -> tv x (S n) <= tv x n.
  Proof.
    intro Hx. unfold tv. apply Qmult_le_l; [reflexivity |]. pose proof (updated_is_vertex n) as Hv.
    set (gap := fun z => chance (steps n) x z - rho). set (P := chance [updated n]).
    apply Qle_trans with (sum states (fun y => sum states (fun z => Qabs (gap z) * P z y))).
    - apply sum_le. intros y Hy.
      assert (chance (steps (S n)) x y - rho == sum states (fun z => gap z * P z y)) as ->.
      { rewrite chance_expect, expect_S, expect_by_chance by assumption.
        rewrite <- (rho_is_stationary [updated n] y) by (assumption || now intros v [<- | []]).
        rewrite <- (linear_minus (sum_linear _)). apply sum_ext. intros z _.
        change (step _ _ z) with (P z y). unfold gap, P. ring. }
      eapply Qle_trans; [apply (linear_abs (sum_linear _)) |]. apply sum_le. intros z _.
      rewrite Qabs_Qmult, (Qabs_pos (P z y)) by apply chance_nonneg. apply Qle_refl.
    - rewrite (linear_sum (sum_linear _)). apply sum_le. intros z Hz.
      unfold P. rewrite (homogeneous (sum_linear _) _ (chance _ z)), (row_sum _ z Hv Hz), Qmult_1_r. apply Qle_refl.
  Qed.

  Lemma tv_later x n later : In x states -> (n <= later)%nat -> tv x later <= tv x n.
  Proof. intro Hx. induction 1 as [| m]; [| pose proof (tv_step x m Hx)]; lra. Qed.
End OneCopy.
