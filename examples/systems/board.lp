% Try: tempter solve board examples/board.in --solver examples/systems/board.lp
% Shape S fits with its top left corner on row R and column C, which may itself be a hole.
corner(S,R-Down,C-Across) :- open(R,C), shape(S,Down,Across).
fits(S,R,C) :- corner(S,R,C), open(R+Down,C+Across) : shape(S,Down,Across).

% Lay some tiles, and label each cell with the tile on it.
{ lay(S,R,C) } :- fits(S,R,C).
tile(R+Down,C+Across,(S,R,C)) :- lay(S,R,C), shape(S,Down,Across).

% Cover each cell once, or with gaps at most once.
:- open(R,C), 2 { tile(R,C,Label) }.
:- open(R,C), not tile(R,C,_), not gaps.

% Lay no more copies of a piece than there are, and with use_all no fewer.
:- copies(P,N), #count { S,R,C : lay(S,R,C), piece(S,P) } > N.
:- copies(P,N), #count { S,R,C : lay(S,R,C), piece(S,P) } < N, use_all.
