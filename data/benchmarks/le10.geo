// NAFEMS LE10: the shape of LE1, 0.6 m thick. Two layers meet at z = 0, where a curve is held.
Point(1) = {0, 0, 0};
Point(2) = {2, 0, 0};
Point(3) = {3.25, 0, 0};
Point(4) = {0, 2.75, 0};
Point(5) = {0, 1, 0};
Line(1) = {2, 3};
Ellipse(2) = {3, 1, 3, 4};
Line(3) = {5, 4};
Ellipse(4) = {2, 1, 2, 5};
Curve Loop(1) = {1, 2, -3, -4};
Plane Surface(1) = {1};

Transfinite Curve{1, 3} = 6 Using Progression 1.4;
Transfinite Curve{2} = 7 Using Progression 1.25;
Transfinite Curve{4} = 7 Using Progression 1.5;
Transfinite Surface{1};
Recombine Surface{1};

// Each gives its far face, its volume, and then a side for each curve of the loop.
upper[] = Extrude {0, 0, 0.3} { Surface{1}; Layers{2}; Recombine; };
lower[] = Extrude {0, 0, -0.3} { Surface{1}; Layers{2}; Recombine; };

Physical Volume("plate") = {upper[1], lower[1]};
Physical Surface("top") = {upper[0]};
Physical Surface("y0") = {upper[2], lower[2]};
Physical Surface("outer") = {upper[3], lower[3]};
Physical Surface("x0") = {upper[4], lower[4]};
Physical Curve("midline") = {2};
Mesh.ElementOrder = 2;
Mesh.SecondOrderIncomplete = 1;
