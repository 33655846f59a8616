// The unit cube, with groups of every dimension that overlap, share tags and reverse entities.
// generate.sh saves its mesh in each of the ways that Gmsh can.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Transfinite Curve{:} = 2;

Physical Point("corner", 1) = {1};
Physical Curve("edges", 1) = {1, -2};
Physical Surface("x ends", 1) = {1, 2};
Physical Surface("Rückseite", 2) = {-1};
Physical Surface(3) = {3};
Physical Volume("solid", 1) = {1};
Physical Volume("mirrored", 2) = {-1};
