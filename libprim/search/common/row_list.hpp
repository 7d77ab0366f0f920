// What the searches of rows share.
#pragma once

#include "device/rows.hpp"
#include "device/work_list.hpp"
#include "search/common/state.h"

namespace cprim::search {

// The long rows of a batch. Their units of work are segments.
using RowList = detail::WorkList<CPRIM_ROW_BITS>;

} // namespace cprim::search
