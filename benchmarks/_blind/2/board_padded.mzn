% The board in MiniZinc, with a Boolean for each shape at each position. Pieces are unlimited.
% Mistake: the cover is summed over a shape's padding too, so a shape that is smaller than the
% largest covers its last square more than once, and can never be laid.

int: height;
int: width;
set of int: floor;
int: shapes;
array[1..shapes] of int: size;
array[1..shapes, int] of int: down;
array[1..shapes, int] of int: across;

set of int: Cell = 0..height * width - 1;
set of int: Square = index_set_2of2(down);
array[1..shapes, Cell] of var bool: laid;
array[Cell] of var 0..shapes * height * width: tile;

function int: square(int: s, int: p, int: k) = p + down[s, k] * width + across[s, k];
test fits(int: s, int: p) = forall(k in Square)(
  p mod width + across[s, k] < width /\ square(s, p, k) in floor);

constraint forall(s in 1..shapes, p in Cell where not fits(s, p))(not laid[s, p]);

constraint forall(c in floor)(
  sum(s in 1..shapes, k in Square, p in Cell where square(s, p, k) = c)(laid[s, p]) = 1);  % FAULT

constraint forall(s in 1..shapes, p in Cell where fits(s, p))(
  laid[s, p] -> forall(k in Square)(tile[square(s, p, k)] = p * shapes + s));

constraint forall(c in Cell diff floor)(tile[c] = 0);

solve satisfy;
