// NAFEMS T3: a bar 0.1 m long.
Point(1) = {0, 0, 0};
Point(2) = {0.1, 0, 0};
Line(1) = {1, 2};
Transfinite Curve{1} = 11;

Physical Curve("bar") = {1};
Physical Point("cold") = {1};
Physical Point("heated") = {2};
Mesh.ElementOrder = 2;
