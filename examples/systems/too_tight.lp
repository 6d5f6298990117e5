% A wrong model. Try: tempter crosscheck maze --budget 10 --solver examples/systems/too_tight.lp
#include "maze.lp".

% "The door is the goal, so the walker never moves away from its row." But a long path must.
:- door(Goal,_), at(R,_,T), at(R2,_,T+1), |R2-Goal| > |R-Goal|.
