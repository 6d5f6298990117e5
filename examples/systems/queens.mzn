% A model with a slip, to be held against queens_plain.mzn.
include "alldifferent.mzn";

int: n;
array[1..n] of var 1..n: queen;

constraint alldifferent(queen)
  /\ alldifferent([queen[i] + i | i in 1..n])
  /\ alldifferent([abs(queen[i] - i) | i in 1..n]);
