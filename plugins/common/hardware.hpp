// What several plugins do alike to fill in a pi_hardware.
#pragma once

#include <spoke/pi.h>

#include <cstdio>
#include <fstream>
#include <string>

namespace spoke::plugin {

inline void set_model(pi_hardware &hardware, const std::string &model) {
  std::snprintf(hardware.model, sizeof hardware.model, "%s", model.c_str());
}

/// Where the driver has given no device_id, it also asks Linux for that.
inline void set_pci_address(pi_hardware &hardware, std::uint32_t domain, std::uint8_t bus,
                            std::uint8_t slot, std::uint8_t function) {
  std::snprintf(hardware.pci_address, sizeof hardware.pci_address, "%04x:%02x:%02x.%x", domain, bus,
                slot, function);
  if (hardware.device_id == 0)
    std::ifstream(std::string("/sys/bus/pci/devices/") + hardware.pci_address + "/device") >>
        std::hex >> hardware.device_id;
}

/// Where the PCI id is hidden, as under WSL, the version and the size stand for it.
inline void describe_nvidia_gpu(pi_device_info &info, unsigned sm) {
  set_model(info.hardware, "nvidia_gpu_sm_" + std::to_string(sm));
  if (info.hardware.device_id == 0) info.hardware.device_id = sm << 16 | info.compute_units;
}

inline void describe_processor([[maybe_unused]] pi_hardware &hardware) {
#ifdef __x86_64__
  set_model(hardware, "x86_64");
#endif
}

} // namespace spoke::plugin
