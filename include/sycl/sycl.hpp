// All of SYCL 2020, with the extensions that Spoke has.
#pragma once

