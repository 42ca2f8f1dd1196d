% Run this file with `swipl FILE`. It exits 0 if the two dimensions, which come from the claim's units, differ.

:- initialization(main, main).

main :-
    dimensions(Left, Right),
    (   Left \== Right
    ->  format("confirmed: ~w is not ~w~n", [Left, Right])
    ;   format("not confirmed~n"),
        halt(1)
    ).
