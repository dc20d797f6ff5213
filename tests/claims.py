"""Random claims in x and y, as text."""

from hypothesis import strategies as st


def formulas(leaves=("x", "y", "1", "2", "3", "(-1)", "(1/2)"), size=4):
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: st.one_of(
            st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner),
            st.builds(
                "{}({})".format, st.sampled_from(["log", "ceil", "floor", "sqrt", "exp", "abs", "-"]), inner
            ),
            st.builds("{}({}, {})".format, st.sampled_from(["min", "max", "log"]), inner, inner),
        ),
        max_leaves=size,
    )


relations = st.builds(
    "{} {} {}".format, formulas(), st.sampled_from(["<", "<=", "=", "!=", ">="]), formulas()
)
