// strip.geo
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 120, 40};
Disk(2) = {60, 20, 0, 8};
BooleanDifference(3) = { Surface{1}; Delete; }{ Surface{2}; Delete; };

Physical Surface("steel") = {3};
Physical Curve("left") = Curve In BoundingBox{-1, -1, -1, 1, 41, 1};
Physical Curve("right") = Curve In BoundingBox{119, -1, -1, 121, 41, 1};
Physical Curve("hole") = Curve In BoundingBox{51, 11, -1, 69, 29, 1};

Mesh.MeshSizeMax = 8;
Mesh.MeshSizeFromCurvature = 24;  // cells around a circle
Mesh.ElementOrder = 2;            // curved edges, and far better stresses
