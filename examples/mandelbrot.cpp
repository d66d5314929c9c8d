// Draws the Mandelbrot set on the best device, and writes it as a PPM picture.
#include <sycl/sycl.hpp>

#include <chrono>
#include <fstream>
#include <iostream>
#include <vector>

struct color {
  unsigned char red, green, blue;
};

int main(int count, char **arguments) {
  constexpr std::size_t width = 1920, height = 1080;
  constexpr int limit = 1000;
  const char *path = count > 1 ? arguments[1] : "mandelbrot.ppm";

  sycl::queue queue;
  std::vector<color> picture(width * height);
  std::chrono::duration<double> time{};
  {
    sycl::buffer<color, 2> pixels(picture.data(), {height, width});
    // The first run also loads the kernel, so the second is the one to time.
    for (int run = 0; run < 2; ++run) {
      const auto start = std::chrono::steady_clock::now();
      queue.submit([&](sycl::handler &handler) {
        const sycl::accessor out(pixels, handler, sycl::write_only, sycl::no_init);
        handler.parallel_for(pixels.get_range(), [=](sycl::id<2> pixel) {
          const float real = int(pixel[1]) * 4.0F / width - 2.6F;
          const float imaginary = int(pixel[0]) * 2.25F / height - 1.125F;
          float x = 0, y = 0;
          int steps = 0;
          for (; steps < limit && x * x + y * y < 4; ++steps) {
            const float next = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next;
          }
          const auto shade = [&](int speed) {
            return static_cast<unsigned char>(steps == limit ? 0 : sycl::min(steps * speed, 255));
          };
          out[pixel] = {shade(3), shade(7), shade(16)};
        });
      });
      queue.wait_and_throw();
      time = std::chrono::steady_clock::now() - start;
    }
  }

  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << width << ' ' << height << "\n255\n";
  if (!file.write(reinterpret_cast<const char *>(picture.data()), picture.size() * sizeof(color))
           .flush()) {
    std::cerr << "cannot write " << path << '\n';
    return 1;
  }
  std::cout << queue.get_device().get_info<sycl::info::device::name>() << " drew " << path << " at "
            << width * height / time.count() / 1e6 << " million pixels a second\n";
}
