// A quarter of a cylinder. One flat side is the other turned about the axis, which they share, and
// the top is the bottom moved up.
Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {0, 1, 0};
Point(4) = {0, 0, 1};
Point(5) = {1, 0, 1};
Point(6) = {0, 1, 1};
Line(1) = {1, 2};
Line(2) = {1, 3};
Circle(3) = {2, 1, 3};
Line(4) = {4, 5};
Line(5) = {4, 6};
Circle(6) = {5, 4, 6};
Line(7) = {1, 4};
Line(8) = {2, 5};
Line(9) = {3, 6};
Curve Loop(1) = {1, 3, -2};
Curve Loop(2) = {4, 6, -5};
Curve Loop(3) = {1, 8, -4, -7};
Curve Loop(4) = {2, 9, -5, -7};
Curve Loop(5) = {3, 9, -6, -8};
Plane Surface(1) = {1};
Plane Surface(2) = {2};
Plane Surface(3) = {3};
Plane Surface(4) = {4};
Surface(5) = {5};
Surface Loop(1) = {1:5};
Volume(1) = {1};
Transfinite Curve{:} = 2;
Transfinite Curve{3, 6} = 3;
Transfinite Surface{3, 4};
Mesh.MeshSizeMin = 2;
Mesh.MeshSizeExtendFromBoundary = 0;

Periodic Surface{2} = {1} Translate{0, 0, 1};
Periodic Surface{4} = {3} Rotate{{0, 0, 1}, {0, 0, 0}, Pi / 2};
Physical Surface("sides", 1) = {1:4}; // or MSH 2.2 would have no links
Physical Volume("solid", 1) = {1};
