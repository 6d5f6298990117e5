% The maze in MiniZinc: a cell for each step, with dead ends ruled out beforehand.
% Mistake: the start is excused from the rule on dead ends, but the door is not.
include "alldifferent.mzn";

int: height;
int: width;
set of int: floor;
int: steps;
int: start;
int: door;

array[0..steps] of var floor: path;

function int: exits(int: cell) = sum(other in floor)(
  abs(cell div width - other div width) + abs(cell mod width - other mod width) = 1
);

constraint path[0] = start;
constraint path[steps] = door;
constraint alldifferent(path);
constraint forall(t in 1..steps)(
  abs(path[t] div width - path[t - 1] div width)
  + abs(path[t] mod width - path[t - 1] mod width) = 1
);

% Whoever walks into a dead end cannot leave it again.
constraint forall(t in 1..steps, c in floor where exits(c) < 2)(path[t] != c);  % FAULT

solve satisfy;
