% Try: tempter solve maze examples/maze.in --solver examples/systems/maze.lp
near(R,C,R2,C2) :- open(R,C), open(R2,C2), |R-R2| + |C-C2| = 1.

% Begin at the start, and until time is up, step to one neighbour.
at(R,C,0) :- start(R,C).
1 { at(R2,C2,T+1) : near(R,C,R2,C2) } 1 :- at(R,C,T), steps(Last), T < Last.

% Visit no cell twice, and end at the door.
:- open(R,C), 2 { at(R,C,T) }.
:- door(R,C), steps(Last), not at(R,C,Last).
