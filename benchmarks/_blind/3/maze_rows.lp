% The maze in ASP, step by step, with a redundant count of the visited cells, row by row.
% Mistake: the sum's tuple leaves out the row, so rows with equal counts are added only once.

near(R,C,R2,C2) :- open(R,C), open(R2,C2), |R-R2| + |C-C2| = 1.
row(R) :- open(R,_).

% The walk.
at(R,C,0) :- start(R,C).
1 { at(R2,C2,T+1) : near(R,C,R2,C2) } 1 :- at(R,C,T), steps(Last), T < Last.
:- door(R,C), steps(Last), not at(R,C,Last).

% No cell twice.
:- open(R,C), 2 { at(R,C,T) }.

% The rows must hold T + 1 visited cells between them.
visited(R,C) :- at(R,C,_).
load(R,N) :- row(R), N = #count { C : visited(R,C) }.
enough :- steps(Last), #sum { N : load(R,N) } > Last. % FAULT
:- not enough.

#show at/3.
