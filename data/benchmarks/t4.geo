// NAFEMS T4: a plate of 0.6 by 1 m.
Point(1) = {0, 0, 0};
Point(2) = {0.6, 0, 0};
Point(3) = {0.6, 1, 0};
Point(4) = {0, 1, 0};
Line(1) = {1, 2};
Line(2) = {2, 3};
Line(3) = {3, 4};
Line(4) = {4, 1};
Curve Loop(1) = {1:4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 4;
Transfinite Curve{2, 4} = 6;
Transfinite Surface{1};
Recombine Surface{1};

Physical Surface("plate") = {1};
Physical Curve("hot") = {1};
Physical Curve("cooled") = {2, 3};
Mesh.ElementOrder = 2;
