// NAFEMS LE11: a quarter of a sphere, a taper and a cylinder about z, in m. A is (1, 0, 0).
s = Sin(Pi / 4);
Point(1) = {0, 0, 0};
Point(2) = {1, 0, 0};
Point(3) = {s, 0, s};
Point(4) = {s, 0, s + 0.69};
Point(5) = {s, 0, s + 1.09};
Point(6) = {1.4, 0, 0};
Point(7) = {Sqrt(1.96 - s^2), 0, s};
Point(8) = {1, 0, s + 0.69};
Point(9) = {1, 0, s + 1.09};

Circle(1) = {2, 1, 3};
Line(2) = {3, 4};
Line(3) = {4, 5};
Circle(4) = {6, 1, 7};
Line(5) = {7, 8};
Line(6) = {8, 9};
For k In {0:3}
  Line(7 + k) = {2 + k, 6 + k};
EndFor

Transfinite Curve{7:10} = 4 Using Progression 1.3;
Transfinite Curve{1, 4} = 5 Using Progression 1.2;
Transfinite Curve{2, 5} = 4;
Transfinite Curve{3, 6} = 2;

// The sphere, the taper and the cylinder.
For k In {1:3}
  Curve Loop(k) = {6 + k, 3 + k, -(7 + k), -k};
  Plane Surface(k) = {k};
  Transfinite Surface{k};
  Recombine Surface{k};
EndFor

// Each gives its far face, its volume, and then its lower, outer, upper and inner sides.
For k In {1:3}
  part~{k}[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 2} { Surface{k}; Layers{4}; Recombine; };
EndFor

Physical Volume("body") = {part_1[1], part_2[1], part_3[1]};
Physical Surface("y0") = {1:3};
Physical Surface("x0") = {part_1[0], part_2[0], part_3[0]};
Physical Surface("ends") = {part_1[2], part_3[4]};
Mesh.ElementOrder = 2;
Mesh.SecondOrderIncomplete = 1;
