% The maze in ASP. Dead ends are filled in first, so that fewer steps have to be grounded.
% Mistake: the start is spared from the filling, but a door at the end of a corridor is not.

near(R,C,R2,C2) :- open(R,C), open(R2,C2), |R-R2| + |C-C2| = 1.
degree(R,C,N) :- open(R,C), N = #count { R2,C2 : near(R,C,R2,C2) }.

% A cell is filled if all its neighbours but one are filled.
spared(R,C) :- start(R,C).  % FAULT
filled(R,C) :- degree(R,C,N), not spared(R,C),
               #count { R2,C2 : near(R,C,R2,C2), filled(R2,C2) } >= N - 1.

usable(R,C) :- open(R,C), not filled(R,C).
usable(R,C) :- door(R,C).

at(R,C,0) :- start(R,C).
1 { at(R2,C2,T+1) : near(R,C,R2,C2), usable(R2,C2) } 1 :- at(R,C,T), steps(Last), T < Last.

:- open(R,C), 2 { at(R,C,T) }.
:- door(R,C), steps(Last), not at(R,C,Last).

#show at/3.
