// What the rest of the native part needs of the two allocators.
#pragma once

#include <c10/core/Allocator.h>
#include <c10/core/Storage.h>

#include <cstddef>

namespace torch_npu {

// Before any acl call that needs a device. The simulator starts here, so importing the package chooses no chip.
void use_device();

c10::Allocator* pinned_allocator();
// Once the host has waited for the whole device.
void release_freed_pinned_memory();

// Keeps the bytes that fit, and whether they are defined.
void resize_storage(const c10::Storage& storage, size_t bytes);

}  // namespace torch_npu
