% Any pieces in ASP, with limited copies, use_all and gaps.
% Mistake: the tuple that counts a piece's tiles lacks the column, so tiles of one shape that
% start in the same row count as one.
#defined copies/2.
#defined use_all/0.
#defined gaps/0.

% A shape may lie wherever all its squares are open.
corner(S,R-D,C-A) :- open(R,C), shape(S,D,A).
fits(S,R,C) :- corner(S,R,C), open(R+D,C+A) : shape(S,D,A).
{ put(S,R,C) } :- fits(S,R,C).
tile(R+D,C+A,(S,R,C)) :- put(S,R,C), shape(S,D,A).

% Each cell is covered once, or at most once with gaps.
:- open(R,C), 2 { tile(R,C,L) }.
:- open(R,C), not tile(R,C,_), not gaps.

% The stock of each limited piece.
used(P,K) :- copies(P,_), K = #count { S,R : put(S,R,C), piece(S,P) }.  % FAULT
:- copies(P,N), used(P,K), K > N.
:- copies(P,N), used(P,K), K < N, use_all.

#show tile/3.
