// Two transfinite cubes side by side. Only the first is periodic in z.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Box(2) = {1, 0, 0, 1, 1, 1};
Coherence;
Transfinite Curve{:} = 3;
Transfinite Surface{:};
Recombine Surface{:};
Transfinite Volume{:};
Periodic Surface{6} = {5} Translate{0, 0, 1};
Physical Volume(1) = {1, 2};
