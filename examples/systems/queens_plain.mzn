% The reference for queens.mzn: no two queens share a column or a diagonal.
int: n;
array[1..n] of var 1..n: queen;

constraint forall(i, j in 1..n where i < j)(
  queen[i] != queen[j] /\ abs(queen[i] - queen[j]) != j - i
);
