% Run this file with `swipl FILE`. It exits 0 if the evidence holds.
%
% formula/1 joins the premises with the claim (for a refutation), or with the values and the claim's negation
% (for a counterexample). Fractions are cleared, and ["var", N] is the Nth unknown.

:- initialization(main, main).

main :-
    sorts(Sorts),
    linear(Linear),
    formula(Formula),
    work_limit(Work),
    expected(Expected),
    (   call_with_inference_limit(decide(Sorts, Linear, Formula, Answer), Work, Result),
        Result \== inference_limit_exceeded,
        functor(Answer, Expected, _)
    ->  confirmation(Expected, Message),
        format("confirmed: ~w~n", [Message])
    ;   format("not confirmed~n"),
        halt(1)
    ).

confirmation(unsat, "the claim cannot be true when the premises are").
confirmation(sat, "the premises can be true when the claim is false").
