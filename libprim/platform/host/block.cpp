// One block, on one worker thread. Its threads are fibers, and a fiber runs until it must wait for
// others: at a wave function, at a barrier, or at the kernel's end. It then jumps to the next lane
// of its wave, and the last lane jumps back to the scheduler, which checks that all stopped for the
// same reason. A wave runs all the way to a barrier before the next wave starts, so code that lacks
// a barrier reads what has not been written yet.
//
// ThreadSanitizer cannot follow fibers, so this file is built without it. Locks, and statics that
// are made on first use, belong elsewhere: it would see only part of how they order threads.
#include "host.hpp"

#include <boost/context/detail/fcontext.hpp>

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <sys/mman.h>

__thread cprim_host_thread_state cprim_host_thread;

namespace cprim::host {
namespace {

namespace context = boost::context::detail;

constexpr size_t stack_bytes = size_t{256} << 10;
constexpr size_t guard_bytes = size_t{64} << 10;

// Why a fiber stopped. A positive value is the line of a barrier.
enum : int { at_end = 0, at_ballot = -1, at_shuffle = -2 };

struct Fiber {
    context::fcontext_t suspended = nullptr;
    Fiber *next = nullptr; // whom to jump to
    dim3 index;
    int stop = at_end;
    uint32_t offered = 0;
};

class SharedMemory {
public:
    // An exception could not leave a fiber.
    SharedMemory() { variables_.reserve(256); }
    unsigned char *find_or_add(const void *declaration, size_t bytes) {
        for (const auto &[owner, memory] : variables_) {
            if (owner == declaration) {
                return memory.get();
            }
        }
        void *memory = nullptr;
        used_ += bytes;
        if (used_ > max_shared_bytes) {
            cprim_host_fault("a block needs more than 64 KiB of shared memory");
        }
        if (posix_memalign(&memory, 64, bytes) != 0) {
            cprim_host_fault(no_memory);
        }
        std::memset(memory, garbage, bytes);
        variables_.emplace_back(declaration, Memory(static_cast<unsigned char *>(memory), free));
        return variables_.back().second.get();
    }

    size_t used() const { return used_; }

    void clear() {
        variables_.clear();
        used_ = 0;
    }

private:
    using Memory = std::unique_ptr<unsigned char, void (*)(void *)>;
    std::vector<std::pair<const void *, Memory>> variables_;
    size_t used_ = 0;
};

void note_shared_demand(const dim3 &grid, size_t block_bytes) {
    const uint64_t demand = ((volume(grid) - 1) / machine().workers + 1) * block_bytes;
    uint64_t most = machine().shared_demand;
    while (most < demand && !machine().shared_demand.compare_exchange_weak(most, demand)) {
    }
}

__thread Block *running_block;

} // namespace

class Block {
public:
    const char *run(const Launch &launch, uint64_t number) {
        const unsigned threads = launch.block.x * launch.block.y * launch.block.z;
        if (!add_fibers(threads)) {
            return no_memory;
        }
        for (unsigned i = 0; i < threads; ++i) {
            fibers_[i].index = unflatten(i, launch.block);
            fibers_[i].stop = 1; // as if at a barrier
        }
        running_block = this;
        kernel_ = launch.kernel;
        shared.clear();
        cprim_host_thread = {
            {},
            unflatten(number, launch.grid),
            launch.block,
            launch.grid,
            wave_size_,
            launch.shared_bytes != 0 ? shared.find_or_add(this, launch.shared_bytes) : nullptr,
            0,
            0};
        random_.seed(static_cast<uint32_t>(machine().shuffle_seed + number));
        run_to_end(threads);
        machine().loads += cprim_host_thread.loads;
        machine().marks |= cprim_host_thread.marks;
        note_shared_demand(launch.grid, shared.used());
        return fault_;
    }

    // Called on a fiber: offers a value, and returns once the scheduler lets it go on.
    [[gnu::always_inline]] void stop(int reason, uint32_t offer) {
        current_->stop = reason;
        current_->offered = offer;
        jump_to(current_->next);
    }

    [[noreturn]] void fault(const char *cause) {
        fault_ = cause;
        jump_to(&scheduler_);
        __builtin_unreachable();
    }

    SharedMemory shared;
    // What the latest wave function and barrier gathered.
    uint32_t lane_words[64] = {};
    uint64_t lane_votes = 0;
    unsigned block_votes = 0;

private:
    static dim3 unflatten(uint64_t number, const dim3 &size) {
        if (number < size.x) {
            return {static_cast<unsigned>(number), 0, 0};
        }
        return {static_cast<unsigned>(number % size.x),
                static_cast<unsigned>(number / size.x % size.y),
                static_cast<unsigned>(number / size.x / size.y)};
    }

    static void fiber_main(context::transfer_t from) {
        static_cast<Fiber *>(from.data)->suspended = from.fctx;
        Block *const block = running_block;
        for (;;) {
            block->kernel_.run(block->kernel_.bound);
            block->end_kernel();
        }
    }

    bool add_fibers(unsigned threads) {
        for (; fiber_count_ < threads; ++fiber_count_) {
            auto *memory = static_cast<unsigned char *>(
                mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
            if (memory == MAP_FAILED || mprotect(memory, guard_bytes, PROT_NONE) != 0) {
                return false;
            }
            // Staggered, or the tops of all stacks would share a few cache sets.
            const size_t usable = stack_bytes - fiber_count_ % 64 * 320;
            fibers_[fiber_count_].suspended =
                context::make_fcontext(memory + guard_bytes + usable, usable, fiber_main);
        }
        return true;
    }

    // Not inlined: between kernels a fiber may move to another worker, and an inlined copy could
    // keep the address of the old worker's thread-local state.
    [[gnu::noinline]] void end_kernel() { stop(at_end, 0); }

    // Inlined, since the processor mispredicts each return that follows a jump.
    [[gnu::always_inline]] void jump_to(Fiber *target) {
        Fiber *const self = std::exchange(current_, target);
        cprim_host_thread.thread_index = target->index;
        const context::transfer_t from = context::jump_fcontext(target->suspended, self);
        static_cast<Fiber *>(from.data)->suspended = from.fctx;
    }

    // Runs each lane that has not ended until it stops.
    void run_lanes(Fiber *lanes, unsigned count) {
        const bool backwards = shuffled_ && random_() % 2 == 0;
        Fiber *first = &scheduler_;
        for (unsigned i = 0; i < count; ++i) {
            Fiber &lane = lanes[backwards ? i : count - 1 - i];
            if (lane.stop != at_end) {
                lane.next = std::exchange(first, &lane);
            }
        }
        if (first != &scheduler_) {
            jump_to(first);
        }
    }

    // Runs a wave until it ends or reaches a barrier.
    void run_wave(Fiber *lanes, unsigned count) {
        for (;;) {
            run_lanes(lanes, count);
            int lowest = 0;
            int highest = at_shuffle;
            lane_votes = 0;
            std::fill_n(lane_words, wave_size_, garbage * 0x01010101U);
            for (unsigned i = 0; i < count; ++i) {
                if (lanes[i].stop != at_end) {
                    lowest = std::min(lowest, lanes[i].stop);
                    highest = std::max(highest, lanes[i].stop);
                    lane_words[i] = lanes[i].offered;
                    lane_votes |= uint64_t{lanes[i].offered != 0} << i;
                }
            }
            if (fault_ != nullptr || lowest == 0) {
                return;
            }
            if (lowest != highest) {
                fault_ = "only part of a wave reached a ballot or shuffle";
                return;
            }
        }
    }

    void run_to_end(unsigned threads) {
        unsigned order[max_block_threads / 32];
        const unsigned waves = (threads + wave_size_ - 1) / wave_size_;
        std::iota(order, order + waves, 0U);
        do {
            if (shuffled_) {
                std::shuffle(order, order + waves, random_);
            }
            for (unsigned i = 0; i < waves && fault_ == nullptr; ++i) {
                const unsigned first = order[i] * wave_size_;
                run_wave(fibers_ + first, std::min(wave_size_, threads - first));
            }
            block_votes = 0;
            for (unsigned i = 0; i < threads && fault_ == nullptr; ++i) {
                block_votes += fibers_[i].offered;
                if (fibers_[i].stop != fibers_[0].stop) {
                    fault_ = "only part of a block reached a barrier";
                }
            }
        } while (fault_ == nullptr && fibers_[0].stop != at_end);
    }

    const unsigned wave_size_ = machine().wave_size;
    const bool shuffled_ = machine().shuffle_seed != 0;
    Fiber fibers_[max_block_threads];
    unsigned fiber_count_ = 0;
    Fiber scheduler_;
    Fiber *current_ = &scheduler_;
    cprim_host_kernel kernel_{};
    const char *fault_ = nullptr;
    std::minstd_rand random_;
};

Block *new_block() {
    return new Block;
}

const char *run_block(Block &block, const Launch &launch, uint64_t number) {
    return block.run(launch, number);
}

} // namespace cprim::host

using namespace cprim::host;

unsigned cprim_host_barrier(bool vote, int line) {
    running_block->stop(line, vote ? 1 : 0);
    return running_block->block_votes;
}

uint64_t cprim_host_ballot(bool vote) {
    running_block->stop(at_ballot, vote ? 1 : 0);
    return running_block->lane_votes;
}

uint32_t cprim_host_shuffle(uint32_t word, unsigned lane) {
    running_block->stop(at_shuffle, word);
    return running_block->lane_words[lane & (cprim_host_thread.wave_size - 1)];
}

void *cprim_host_shared(const void *declaration, size_t bytes) {
    return running_block->shared.find_or_add(declaration, bytes);
}

void cprim_host_fault(const char *cause) {
    running_block->fault(cause);
}
