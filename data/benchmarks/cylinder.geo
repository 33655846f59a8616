// A quarter of a thick cylinder, with radii of 10 and 20 mm.
Point(1) = {0, 0, 0};
Point(2) = {10, 0, 0};
Point(3) = {20, 0, 0};
Point(4) = {0, 20, 0};
Point(5) = {0, 10, 0};
Line(1) = {2, 3};
Circle(2) = {3, 1, 4};
Line(3) = {5, 4};
Circle(4) = {2, 1, 5};
Curve Loop(1) = {1, 2, -3, -4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 5 Using Progression 1.3;
Transfinite Curve{2, 4} = 13;
Transfinite Surface{1};
Recombine Surface{1};

Physical Surface("wall") = {1};
Physical Curve("y0") = {1};
Physical Curve("outer") = {2};
Physical Curve("x0") = {3};
Physical Curve("bore") = {4};
Mesh.ElementOrder = 2;
