// Writes, with OpenEXR's own code, the kinds of file that OpenImageIO cannot.
#include <ImfEnvmap.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include <cstdio>
#include <string>
#include <vector>

namespace {

constexpr int kSize = 16;

// A pixel's colour says where it looks.
Imf::Rgba sky(const Imath::V3f &direction) {
  Imath::V3f colour = Imath::V3f(2) + direction.normalized();
  return {colour.x, colour.y, colour.z};
}

void write(const std::string &path, const Imf::Header &header, Imf::RgbaChannels channels,
           const std::vector<Imf::Rgba> &pixels) {
  Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
  Imf::RgbaOutputFile file(path.c_str(), header, channels);
  file.setFrameBuffer(pixels.data(), 1, size.x);
  file.writePixels(size.y);
}

void write_cube(const std::string &path) {
  Imf::Header header(kSize, 6 * kSize);
  Imf::addEnvmap(header, Imf::ENVMAP_CUBE);
  std::vector<Imf::Rgba> pixels(6 * kSize * kSize);
  for (int i = 0; i < 6 * kSize * kSize; i++) {
    auto face = Imf::CubeMapFace(i / (kSize * kSize));
    Imath::V2f within(Imath::V2i(i % kSize, i / kSize % kSize));
    Imath::V2i at(Imf::CubeMap::pixelPosition(face, header.dataWindow(), within) + Imath::V2f(0.5f));
    pixels[at.y * kSize + at.x] = sky(Imf::CubeMap::direction(face, header.dataWindow(), within));
  }
  write(path, header, Imf::WRITE_RGB, pixels);
}

void write_chroma(const std::string &path) {
  std::vector<Imf::Rgba> pixels(2 * kSize * kSize, sky({1, 0, 0}));
  write(path, Imf::Header(2 * kSize, kSize), Imf::WRITE_YC, pixels);
}

// Stored from the bottom up. Each pixel holds its row's number.
void write_upward(const std::string &path) {
  Imf::Header header(1, 6 * kSize);
  header.lineOrder() = Imf::DECREASING_Y;
  std::vector<Imf::Rgba> pixels(6 * kSize);
  for (int y = 0; y < 6 * kSize; y++) pixels[y] = Imf::Rgba(float(y), 0, 0);
  write(path, header, Imf::WRITE_RGB, pixels);
}

}  // namespace

int main(int argc, char **argv) try {
  if (argc != 2) return 2;
  write_cube(std::string(argv[1]) + "/cube.exr");
  write_chroma(std::string(argv[1]) + "/chroma.exr");
  write_upward(std::string(argv[1]) + "/upward.exr");
} catch (const std::exception &error) {
  puts(error.what());
  return 1;
}
