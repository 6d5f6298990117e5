% Try: tempter solve board examples/board.in --solver examples/systems/board.lp
% Shape S fits with its top left corner on row R and column C, which may itself be a hole.
corner(S,R-Down,C-Across) :- open(R,C), shape(S,Down,Across).
fits(S,R,C) :- corner(S,R,C), open(R+Down,C+Across) : shape(S,Down,Across).

% Lay some tiles, and label each cell with the tile on it.
{ lay(S,R,C) } :- fits(S,R,C).
tile(R+Down,C+Across,(S,R,C)) :- lay(S,R,C), shape(S,Down,Across).

% Cover each cell once, with no more copies of a piece than there are.
:- open(R,C), not 1 { tile(R,C,Label) } 1.
:- copies(P,Most), #count { S,R,C : lay(S,R,C), piece(S,P) } > Most.
