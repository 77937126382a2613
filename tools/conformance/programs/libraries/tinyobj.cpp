// Reads a mesh and its materials with tinyobjloader, which cuts the polygons into triangles.
#define TINYOBJLOADER_IMPLEMENTATION
#include <cstdio>
#include <tiny_obj_loader.h>

int main() {
  const int side = 40;
  std::string mesh = "mtllib all.mtl\n", materials;
  auto number = [](int value) { return std::to_string(value); };
  for (int i = 0; i < 8; i++)
    materials += "newmtl m" + number(i) + "\nKd 0." + number(i) + " 0.5 0.25\nNs 96.078431\nmap_Kd -s 2 2 1 wood.png\n";
  for (int i = 0; i < side * side; i++)
    mesh += "v " + number(i % side) + ".062500 " + number(i / side) + ".531250 -0." + number(i * 7919 % 100000) +
            "\nvn 0.000000 0.707107 -7.07107e-1\nvt 0." + number(i * 31) + " 0.500000\n";
  for (int i = 1; i < side * (side - 1) - 2; i++) {
    if (i % 200 == 1) mesh += "g part" + number(i) + "\nusemtl m" + number(i % 8) + "\ns 1\n";
    mesh += "f";
    for (int corner : {i, i + 1, i + 2, i + side + 1, i + side})
      if (corner != i + 2 || i % 3 == 0) mesh += " " + number(corner) + "/" + number(corner) + "/" + number(corner);
    mesh += "\n";
  }
  for (int round = 0; round < 3; round++) {
    tinyobj::ObjReader reader;
    tinyobj::ObjReaderConfig config;
    config.triangulate = round != 1;
    bool isRead = reader.ParseFromString(mesh, materials, config);
    unsigned hash = 0;
    for (const auto &shape : reader.GetShapes())
      for (const auto &index : shape.mesh.indices) hash = hash * 31 + int(64 * reader.GetAttrib().vertices[3 * index.vertex_index]);
    std::printf("%d: %zu shapes, %zu materials, %08x\n", isRead, reader.GetShapes().size(), reader.GetMaterials().size(), hash);
  }
}
