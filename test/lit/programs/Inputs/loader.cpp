// A stand-in for the Level Zero loader and a driver. It checks each call against the specification, aborts at the first
// that breaks a rule or if anything is left at exit, and logs the commands. The one kernel that it runs is `saxpy`.
//
// Its first driver has no device, and the second has two, whose first queue group cannot compute.
// ZE_STAND_IN_FAILS names a function that is to fail.
#include <elf.h>
#include <level_zero/ze_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <map>
#include <string>
#include <vector>

#define REQUIRE(rule) ((rule) ? void() : broken(__func__, #rule))
#define ENTER()                                                                                                        \
  REQUIRE(isInitialized);                                                                                              \
  if (fails(__func__))                                                                                                 \
  return ZE_RESULT_ERROR_DEVICE_LOST

namespace {

[[noreturn]] void broken(const char *function, const char *rule) {
  fprintf(stderr, "stand-in: %s breaks the rule %s\n", function, rule);
  _exit(99);
}

bool isInitialized, hasFailed;

bool fails(const char *function) {
  const char *named = getenv("ZE_STAND_IN_FAILS");
  bool isNamed = named && !strcmp(named, function);
  return hasFailed |= isNamed, isNamed;
}

enum Kind { Context, List, Module, Log, Kernel, Memory };

struct Argument {
  size_t size;
  bool isPointer, isLocal, isSet;
  std::string value;
};

struct Object {
  Kind kind;
  // Must outlive this object.
  const void *owner;
  int device;
  // A module's `.ze_info`, or a kernel's name.
  std::string text;
  size_t bytes;
  bool isShared;
  std::vector<Argument> arguments;
  uint32_t groupSize[3];
};

// By handle or address. No handle is used twice, so that a stale one is never valid.
auto &objects = *new std::map<const void *, Object>;
char drivers[2], devices[2];
const char buildLog[] = "built for another device";
const uint32_t computeOrdinal = 1, mostThreads = 64;

__attribute__((destructor)) void atExit() {
  if (!hasFailed)
    printf("stand-in: %zu objects are left\n", objects.size());
}

template <typename Handle> Object &create(Handle *handle, Object object) {
  REQUIRE(handle);
  *handle = static_cast<Handle>(aligned_alloc(4096, object.bytes + 1));
  return objects[*handle] = object;
}

Object &live(const void *handle, Kind kind) {
  REQUIRE(objects.count(handle) && objects[handle].kind == kind);
  return objects[handle];
}

ze_result_t destroy(const void *handle, Kind kind) {
  live(handle, kind);
  for (auto &other : objects)
    REQUIRE(other.second.owner != handle);
  objects.erase(handle);
  return ZE_RESULT_SUCCESS;
}

int indexOf(ze_device_handle_t device) {
  REQUIRE((char *)device == devices || (char *)device == devices + 1);
  return (char *)device - devices;
}

template <typename Structure> void check(const Structure *structure, ze_structure_type_t type) {
  REQUIRE(structure && structure->stype == type && !structure->pNext);
}

// Answers a query for the number of items, or else gives the number that are to be written.
uint32_t toWrite(uint32_t *count, const void *items, uint32_t available) {
  REQUIRE(count);
  bool wantsItems = *count && items;
  if (!*count || *count > available)
    *count = available;
  return wantsItems ? *count : 0;
}

// The allocation that `address` is in, if any. It must hold all the bytes, and the list's device must reach it.
const Object *allocationAt(const void *address, size_t bytes, const Object &list) {
  auto after = objects.upper_bound(address);
  if (after == objects.begin())
    return nullptr;
  auto &[start, memory] = *--after;
  size_t offset = (const char *)address - (const char *)start;
  if (memory.kind != Memory || offset >= memory.bytes)
    return nullptr;
  REQUIRE(offset + bytes <= memory.bytes && memory.owner == list.owner && memory.device == list.device);
  return &memory;
}

const char *placeOf(const Object *memory) { return !memory ? "host" : memory->isShared ? "shared" : "device"; }

Object &append(ze_command_list_handle_t list, ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
  // No event exists, so none can be valid.
  REQUIRE(!signal && !waits && !events);
  return live(list, List);
}

ze_result_t allocate(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *description, size_t bytes,
                     size_t alignment, ze_device_handle_t device, bool isShared, void **address) {
  live(context, Context), check(description, ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC);
  REQUIRE(description->flags <= 7 && description->ordinal == 0);
  REQUIRE(bytes > 0 && !(alignment & (alignment - 1)) && alignment <= 4096);
  create(address, {Memory, context, indexOf(device), "", bytes, isShared});
  return ZE_RESULT_SUCCESS;
}

std::string zeInfo(const uint8_t *elf, size_t bytes) {
  auto *header = (const Elf64_Ehdr *)elf;
  REQUIRE(bytes > sizeof *header && !memcmp(elf, ELFMAG, SELFMAG));
  REQUIRE(header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) <= bytes);
  auto *sections = (const Elf64_Shdr *)(elf + header->e_shoff);
  std::string info;
  for (auto *section = sections; section < sections + header->e_shnum; ++section) {
    REQUIRE(section->sh_type == SHT_NOBITS || section->sh_offset + section->sh_size <= bytes);
    if (!strcmp((const char *)elf + sections[header->e_shstrndx].sh_offset + section->sh_name, ".ze_info"))
      info.assign((const char *)elf + section->sh_offset, section->sh_size);
  }
  REQUIRE(!info.empty());
  return info;
}

size_t numberAfter(const std::string &text, const char *key, size_t from) {
  return atol(&text.at(text.find(key, from) + strlen(key)));
}

// The explicit arguments that `.ze_info` lists for a kernel.
std::vector<Argument> argumentsOf(const std::string &info, const std::string &name) {
  size_t start = info.find(" " + name + "\n    ", info.find("kernels:"));
  REQUIRE(start != info.npos);
  std::string kernel = info.substr(start, info.find("\n  - name:", start) - start);
  REQUIRE(numberAfter(kernel, "simd_size:", 0) <= 32);
  std::vector<Argument> arguments;
  for (size_t at = 0; (at = kernel.find("arg_by", at + 1)) != kernel.npos;) {
    REQUIRE(numberAfter(kernel, "arg_index:", at) == arguments.size());
    bool isLocal = kernel.find(" slm\n", at) < kernel.find("arg_type:", at);
    arguments.push_back({numberAfter(kernel, "size:", at), !kernel.compare(at, 13, "arg_bypointer"), isLocal});
  }
  return arguments;
}

template <typename T> T as(const Argument &argument) { return *(const T *)argument.value.data(); }

void saxpy(const std::vector<Argument> &arguments, size_t threads) {
  for (size_t at = 0; at < 64 * threads; ++at)
    as<float *>(arguments[2])[at] += as<float>(arguments[0]) * as<float *>(arguments[1])[at];
}

} // namespace

ze_result_t zeInit(ze_init_flags_t flags) {
  REQUIRE(flags <= 3);
  isInitialized = !fails(__func__);
  return isInitialized ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

ze_result_t zeDriverGet(uint32_t *count, ze_driver_handle_t *handles) {
  ENTER();
  for (uint32_t at = toWrite(count, handles, 2); at--;)
    handles[at] = (ze_driver_handle_t)&drivers[at];
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGet(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *handles) {
  ENTER();
  REQUIRE((char *)driver == drivers || (char *)driver == drivers + 1);
  for (uint32_t at = toWrite(count, handles, (char *)driver == drivers ? 0 : 2); at--;)
    handles[at] = (ze_device_handle_t)&devices[at];
  return ZE_RESULT_SUCCESS;
}

// The devices are pvc, unless ZE_STAND_IN_IP_0 or ZE_STAND_IN_IP_1 has another version. 0.0.0 is a driver that tells none.
ze_result_t zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *properties) {
  ENTER();
  // Debian 12's headers are older than this extension.
  struct IpVersion {
    uint32_t stype;
    void *pNext;
    uint32_t value;
  } *version = (IpVersion *)properties->pNext;
  REQUIRE(properties->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES && version->stype == 0x1000f && !version->pNext);
  static_assert(sizeof *properties == 16 + 44 * 8, "the runtime has room for so much");
  *properties = {properties->stype, version, ZE_DEVICE_TYPE_GPU, 0x8086};
  const char *text = getenv(indexOf(device) ? "ZE_STAND_IN_IP_1" : "ZE_STAND_IN_IP_0");
  unsigned architecture, release, revision;
  REQUIRE(sscanf(text ? text : "12.60.7", "%u.%u.%u", &architecture, &release, &revision) == 3);
  version->value = architecture << 22 | release << 14 | revision;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetCommandQueueGroupProperties(ze_device_handle_t device, uint32_t *count,
                                                   ze_command_queue_group_properties_t *groups) {
  ENTER();
  indexOf(device);
  for (uint32_t at = toWrite(count, groups, 2); at--;) {
    check(&groups[at], ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    groups[at].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (at == computeOrdinal)
      groups[at].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    groups[at].maxMemoryFillPatternSize = 4, groups[at].numQueues = 1;
  }
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeContextCreate(ze_driver_handle_t driver, const ze_context_desc_t *description,
                            ze_context_handle_t *context) {
  ENTER();
  check(description, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  REQUIRE((char *)driver == drivers + 1 && description->flags <= 1);
  create(context, {Context});
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_command_queue_desc_t *queue, ze_command_list_handle_t *list) {
  ENTER();
  live(context, Context), check(queue, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC);
  REQUIRE(queue->ordinal == computeOrdinal && queue->index == 0 && queue->flags <= 1);
  REQUIRE(queue->priority <= ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH);
  // Without events, nothing else tells the host that a command has ended.
  REQUIRE(queue->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
  create(list, {List, context, indexOf(device)});
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeMemAllocDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *description, size_t bytes,
                             size_t alignment, ze_device_handle_t device, void **address) {
  ENTER();
  return allocate(context, description, bytes, alignment, device, false, address);
}

ze_result_t zeMemAllocShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t *description,
                             const ze_host_mem_alloc_desc_t *onHost, size_t bytes, size_t alignment,
                             ze_device_handle_t device, void **address) {
  ENTER();
  check(onHost, ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC);
  REQUIRE(onHost->flags <= 15);
  return allocate(context, description, bytes, alignment, device, true, address);
}

ze_result_t zeMemFree(ze_context_handle_t context, void *address) {
  ENTER();
  REQUIRE(live(address, Memory).owner == context);
  return destroy(address, Memory);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t handle, void *to, const void *from, size_t bytes,
                                          ze_event_handle_t signal, uint32_t waits, ze_event_handle_t *events) {
  ENTER();
  Object &list = append(handle, signal, waits, events);
  REQUIRE(to && from);
  printf("stand-in: copy %zu bytes from %s to %s\n", bytes, placeOf(allocationAt(from, bytes, list)),
         placeOf(allocationAt(to, bytes, list)));
  memcpy(to, from, bytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t handle, void *to, const void *pattern,
                                          size_t patternBytes, size_t bytes, ze_event_handle_t signal, uint32_t waits,
                                          ze_event_handle_t *events) {
  ENTER();
  Object &list = append(handle, signal, waits, events);
  REQUIRE(to && pattern && (patternBytes == 1 || patternBytes == 2 || patternBytes == 4) && bytes % patternBytes == 0);
  printf("stand-in: fill %zu bytes of %s\n", bytes, placeOf(allocationAt(to, bytes, list)));
  for (size_t at = 0; at < bytes; at += patternBytes)
    memcpy((char *)to + at, pattern, patternBytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device, const ze_module_desc_t *description,
                           ze_module_handle_t *module, ze_module_build_log_handle_t *log) {
  live(context, Context), check(description, ZE_STRUCTURE_TYPE_MODULE_DESC);
  REQUIRE(description->format == ZE_MODULE_FORMAT_NATIVE && description->pInputModule && !description->pConstants);
  if (fails(__func__)) {
    if (log)
      create(log, {Log, context});
    return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
  }
  create(module, {Module, context, indexOf(device), zeInfo(description->pInputModule, description->inputSize)});
  if (log)
    create(log, {Log, *module});
  printf("stand-in: module on device %d\n", indexOf(device));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *bytes, char *text) {
  ENTER();
  live(log, Log);
  REQUIRE(bytes && (!text || *bytes >= sizeof buildLog));
  if (text)
    strcpy(text, buildLog);
  *bytes = sizeof buildLog;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelCreate(ze_module_handle_t handle, const ze_kernel_desc_t *description, ze_kernel_handle_t *kernel) {
  ENTER();
  Object &module = live(handle, Module);
  check(description, ZE_STRUCTURE_TYPE_KERNEL_DESC);
  REQUIRE(description->flags <= 3 && description->pKernelName);
  const char *name = description->pKernelName;
  create(kernel, {Kernel, handle, module.device, name}).arguments = argumentsOf(module.text, name);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
  ENTER();
  live(kernel, Kernel);
  REQUIRE(flags <= 7);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z) {
  ENTER();
  uint32_t *size = live(kernel, Kernel).groupSize;
  REQUIRE(x && y && z && x * y * z <= mostThreads);
  size[0] = x, size[1] = y, size[2] = z;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t bytes, const void *value) {
  ENTER();
  auto &arguments = live(kernel, Kernel).arguments;
  REQUIRE(index < arguments.size());
  Argument &argument = arguments[index];
  // Shared local memory is given only by its size.
  REQUIRE(argument.isLocal ? bytes > 0 && !value : bytes == argument.size && value);
  argument.value = value ? std::string((const char *)value, bytes) : std::to_string(bytes), argument.isSet = true;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t listHandle, ze_kernel_handle_t kernelHandle,
                                            const ze_group_count_t *groups, ze_event_handle_t signal, uint32_t waits,
                                            ze_event_handle_t *events) {
  ENTER();
  Object &list = append(listHandle, signal, waits, events), &kernel = live(kernelHandle, Kernel);
  uint32_t *size = kernel.groupSize;
  REQUIRE(live(kernel.owner, Module).owner == list.owner && kernel.device == list.device && size[0] && groups);
  printf("stand-in: launch %s in %u,%u,%u groups of %u,%u,%u with", kernel.text.c_str(), groups->groupCountX,
         groups->groupCountY, groups->groupCountZ, size[0], size[1], size[2]);
  for (const Argument &argument : kernel.arguments) {
    REQUIRE(argument.isSet);
    putchar(' ');
    if (argument.isLocal) {
      printf("local:%s", argument.value.c_str());
    } else if (argument.isPointer) {
      const Object *memory = allocationAt(as<void *>(argument), 0, list);
      REQUIRE(memory || !as<void *>(argument));
      fputs(memory ? placeOf(memory) : "null", stdout);
    } else {
      for (unsigned char byte : argument.value)
        printf("%02x", byte);
    }
  }
  putchar('\n');
  if (kernel.text == "saxpy")
    saxpy(kernel.arguments, groups->groupCountX * size[0]);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel) { return destroy(kernel, Kernel); }
ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log) { return destroy(log, Log); }
ze_result_t zeModuleDestroy(ze_module_handle_t module) { return destroy(module, Module); }
ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) { return destroy(list, List); }
ze_result_t zeContextDestroy(ze_context_handle_t context) { return destroy(context, Context); }
