% Try: tempter solve board examples/board.in --solver examples/systems/board.mzn
int: height;
int: width;
set of int: floor;  % A cell is row * width + column.
int: shapes;
array[1..shapes] of int: size;
array[1..shapes, int] of int: down;
array[1..shapes, int] of int: across;

% The cells under shape s, with its top left corner on row r and column c.
function set of int: under(int: s, int: r, int: c) =
  {(r + down[s, i]) * width + c + across[s, i] | i in 1..size[s]};

array[int] of set of int: placements = [
  under(s, r, c) | s in 1..shapes, r in 0..height - 1, c in 0..width - 1 - max(across[s, ..])
  where under(s, r, c) subset floor
];

% A cell's label is the number of the placement on it, and a hole's is 0.
array[0..height * width - 1] of var 0..length(placements): tile;

constraint forall(cell in index_set(tile))(
  if cell in floor then tile[cell] in {p | p in index_set(placements) where cell in placements[p]}
  else tile[cell] = 0 endif
);
constraint forall(p in index_set(placements), cell in placements[p])(
  tile[cell] = p <-> tile[min(placements[p])] = p
);

solve satisfy;
