// Usage: host PROGRAM SCENARIO. PROGRAM is kernels.cl as SPIR-V or as a binary.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#define OK(call) (status = (call), status ? std::printf("line %d: %d\n", __LINE__, status), std::exit(3) : void())
#define EXTENSION(name) reinterpret_cast<name##_fn>(clGetExtensionFunctionAddressForPlatform(platform, #name))

constexpr size_t COUNT = 8, BYTES = COUNT * sizeof(int);

thread_local cl_int status;
cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_program program;

cl_command_queue queue(cl_queue_properties flags = 0) {
  cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
  return clCreateCommandQueueWithProperties(context, device, properties, nullptr);
}

cl_mem numbers() {
  int data[COUNT];
  std::iota(data, data + COUNT, 0);
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, BYTES, data, nullptr);
}

template <class... Arguments> cl_kernel kernel(const char *name, Arguments... arguments) {
  cl_kernel made = clCreateKernel(program, name, nullptr);
  cl_uint index = 0;
  (OK(clSetKernelArg(made, index++, sizeof arguments, &arguments)), ...);
  return made;
}

cl_event launch(cl_command_queue queue, cl_kernel kernel, size_t items = COUNT, cl_event after = nullptr) {
  cl_event event;
  size_t group = items < 4 ? 1 : 4;
  OK(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, &group, after != nullptr, after ? &after : nullptr, &event));
  return event;
}

void show(const int *data) {
  for (size_t at = 0; at < COUNT; ++at) std::printf("%d%c", data[at], at + 1 < COUNT ? ' ' : '\n');
}

void show(cl_command_queue queue, cl_mem buffer) {
  int data[COUNT];
  OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, data, 0, nullptr, nullptr));
  show(data);
}

void buffers() {
  cl_command_queue in_order = queue(CL_QUEUE_PROFILING_ENABLE);
  cl_mem data = numbers();
  cl_kernel reverse = kernel("reverse", data);
  OK(clSetKernelArg(reverse, 1, BYTES, nullptr));
  launch(in_order, kernel("scale", data, 3));
  cl_event last = launch(in_order, reverse);
  show(in_order, data);
  cl_ulong start, end;
  OK(clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
  OK(clGetEventProfilingInfo(last, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
  std::printf("it takes time: %d\n", end > start);
  launch(in_order, kernel("greet", 42), 1);
  OK(clFinish(in_order));
}

void usm() {
  auto *data = static_cast<int *>(EXTENSION(clSharedMemAllocINTEL)(context, device, nullptr, 2 * BYTES, 0, nullptr));
  std::iota(data, data + 2 * COUNT, 0);
  cl_kernel scale = kernel("scale");
  int factor = -1;
  OK(EXTENSION(clSetKernelArgMemPointerINTEL)(scale, 0, data + 2));
  OK(clSetKernelArg(scale, 1, sizeof factor, &factor));
  cl_event done = launch(queue(), scale);
  OK(clWaitForEvents(1, &done));
  show(data);
  OK(EXTENSION(clMemBlockingFreeINTEL)(context, data));
}

void images() {
  int pixels[COUNT] = {0, 1, 2, 3, 4, 5, 6, 7};
  cl_image_format format = {CL_R, CL_UNSIGNED_INT32};
  cl_image_desc wide = {CL_MEM_OBJECT_IMAGE2D, 4, 2}, tall = {CL_MEM_OBJECT_IMAGE2D, 2, 4};
  cl_mem from = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &wide, pixels, nullptr);
  cl_mem to = clCreateImage(context, 0, &format, &tall, nullptr, nullptr);
  size_t items[] = {4, 2}, origin[] = {0, 0, 0}, region[] = {2, 4, 1};
  cl_command_queue in_order = queue();
  OK(clEnqueueNDRangeKernel(in_order, kernel("transpose", from, to), 2, nullptr, items, nullptr, 0, nullptr, nullptr));
  OK(clEnqueueReadImage(in_order, to, CL_TRUE, origin, region, 0, 0, pixels, 0, nullptr, nullptr));
  show(pixels);
}

// A command that waits for another thread holds up only what waits for it.
void out_of_order() {
  cl_command_queue any_order = queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem data = numbers();
  cl_event gate = clCreateUserEvent(context, nullptr);
  launch(any_order, kernel("scale", data, 10), COUNT, gate);
  show(any_order, data);
  std::thread opener([&] { clSetUserEventStatus(gate, CL_COMPLETE); });
  OK(clFinish(any_order));
  opener.join();
  show(any_order, data);
}

void threads() {
  cl_mem total = numbers();
  std::vector<std::thread> all;
  for (int thread = 0; thread < 4; ++thread)
    all.emplace_back([&] {
      cl_command_queue own = queue();
      for (int round = 0; round < 25; ++round) launch(own, kernel("count", total));
      OK(clFinish(own));
    });
  for (std::thread &thread : all) thread.join();
  show(queue(), total);
}

void race() { clWaitForEvents(1, std::vector{launch(queue(), kernel("race", numbers()))}.data()); }

void overrun() {
  size_t items = 2 * COUNT;
  status = clEnqueueNDRangeKernel(queue(), kernel("scale", numbers(), 1), 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  std::printf("the launch gives %d\n", status);
}

void misuse() {
  const char *text = "kernel void k() {}", junk[8] = {};
  size_t items = COUNT, group = 3;
  int data[2 * COUNT];
  auto say = [](const char *what, cl_int code) { std::printf("%s: %d\n", what, code); };
  say("source", (clCreateProgramWithSource(context, 1, &text, nullptr, &status), status));
  say("junk", (clCreateProgramWithIL(context, junk, sizeof junk, &status), status));
  say("name", (clCreateKernel(program, "absent", &status), status));
  say("unset", clEnqueueNDRangeKernel(queue(), kernel("scale"), 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  say("group", clEnqueueNDRangeKernel(queue(), kernel("race", numbers()), 1, nullptr, &items, &group, 0, nullptr, nullptr));
  say("range", clEnqueueReadBuffer(queue(), numbers(), CL_TRUE, 4, BYTES, data, 0, nullptr, nullptr));
  say("null", clEnqueueReadBuffer(queue(), numbers(), CL_TRUE, 0, BYTES, nullptr, 0, nullptr, nullptr));
  cl_mem released = numbers();
  OK(clReleaseMemObject(released));
  say("released", clEnqueueReadBuffer(queue(), released, CL_TRUE, 0, BYTES, data, 0, nullptr, nullptr));
}

int main(int, char **words) {
  OK(clGetPlatformIDs(1, &platform, nullptr));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, nullptr));
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  std::ifstream file(words[1], std::ios::binary);
  std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
  const unsigned char *start = bytes.data();
  size_t size = bytes.size();
  program = bytes[0] == 3 ? clCreateProgramWithIL(context, start, size, &status)
                          : clCreateProgramWithBinary(context, 1, &device, &size, &start, nullptr, &status);
  OK(status);
  OK(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  std::map<std::string, void (*)()> scenarios = {{"buffers", buffers}, {"usm", usm},         {"images", images},
                                                 {"threads", threads}, {"race", race},       {"overrun", overrun},
                                                 {"misuse", misuse},   {"out-of-order", out_of_order}};
  for (char **name = words + 2; *name; ++name) scenarios.at(*name)();
}
