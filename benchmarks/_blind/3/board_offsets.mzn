% The board in MiniZinc, for unlimited pieces: each cell is labelled with the placement over it.
% Mistake: a shape's last square is taken for its rightmost, so a tile can wrap into the next row.

int: height;
int: width;
set of int: floor;
int: shapes;
array[1..shapes] of int: size;
array[1..shapes, int] of int: down;
array[1..shapes, int] of int: across;

int: area = height * width;
array[1..shapes] of int: reach = [across[s, size[s]] | s in 1..shapes]; % FAULT

function set of int: squares(int: s, int: corner) =
    {corner + down[s, k] * width + across[s, k] | k in 1..size[s]};

set of int: placements = {
    s * area + corner | s in 1..shapes, corner in 0..area - 1
    where corner mod width + reach[s] < width /\ squares(s, corner) subset floor
};

array[0..area - 1] of var {0} union placements: tile;

constraint forall(c in 0..area - 1)((tile[c] = 0) <-> not (c in floor));

constraint forall(p in placements)(
    let { set of int: under = squares(p div area, p mod area) } in
    forall(c in floor)(
        if c in under then (tile[c] = p) <-> (tile[min(under)] = p) else tile[c] != p endif
    )
);

solve satisfy;
