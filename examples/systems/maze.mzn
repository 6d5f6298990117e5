% Try: tempter solve maze examples/maze.in --solver examples/systems/maze.mzn
include "alldifferent.mzn";
include "table.mzn";

int: width;
int: steps;
int: start;
int: door;
set of int: floor;  % A cell is row * width + column.

array[0..steps] of var floor: path;

% Every pair of neighbouring cells.
array[int] of int: ends = [
  [a, b][end] | a, b in floor, end in 1..2
  where abs(a div width - b div width) + abs(a mod width - b mod width) = 1
];
array[int, 1..2] of int: moves = array2d(1..length(ends) div 2, 1..2, ends);

constraint path[0] = start;
constraint path[steps] = door;
constraint alldifferent(path);
constraint forall(t in 1..steps)(length(ends) > 0 /\ table([path[t - 1], path[t]], moves));

solve satisfy;
