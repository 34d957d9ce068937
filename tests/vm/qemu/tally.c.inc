/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Included by the translator: makes every guest instruction add to the tallies. */
#include "pmu.h"

static void gen_add_to_env(size_t offset, int64_t amount)
{
    TCGv_i64 sum = tcg_temp_new_i64();

    tcg_gen_ld_i64(sum, cpu_env, offset);
    tcg_gen_addi_i64(sum, sum, amount);
    tcg_gen_st_i64(sum, cpu_env, offset);
    tcg_temp_free_i64(sum);
}

static void gen_tally(DisasContext *s, enum pmu_vm_tally which, int64_t amount)
{
    size_t index = (CPL(s) == 0) * PMU_VM_TALLIES + which;

    gen_add_to_env(offsetof(CPUX86State, pmu_tally) + index * sizeof(uint64_t), amount);
}

/* An instruction that leaves the block's page is translated again, first in a new block. */
static int peek(DisasContext *s, CPUX86State *env, target_ulong pc)
{
    if (s->base.num_insns > 1 && !is_same_page(&s->base, pc)) {
        return 0;
    }
    return cpu_ldub_code(env, pc);
}

static bool is_prefix(DisasContext *s, int byte)
{
    return byte == 0x66 || byte == 0xf2 || byte == 0xf3 || (CODE64(s) && (byte & 0xf0) == 0x40);
}

static void gen_tally_insn(DisasContext *s, CPUX86State *env)
{
    target_ulong pc = s->base.pc_next;
    enum pmu_vm_tally leaf = PMU_VM_LIGHT_OPS;
    int64_t extra = 0;
    uint32_t operand = 0;
    int opcode;

    do {
        opcode = peek(s, env, pc++);
    } while (is_prefix(s, opcode) && pc - s->base.pc_next < 15);
    if (opcode == 0x0f) {
        opcode = 0x100 | peek(s, env, pc++);
    }

    switch (opcode) {
    case 0x11f: /* long NOP: PMU_VM_SPEND */
        if (peek(s, env, pc++) != 0x80) {
            break;
        }
        for (int i = 0; i < 4; i++) {
            operand |= (uint32_t)peek(s, env, pc++) << 8 * i;
        }
        if (operand >> 24 == PMU_VM_SPEND_TAG) {
            leaf = operand >> 20 & 7, extra = operand & 0xfffff;
        }
        break;
    case 0x70 ... 0x7f: /* short conditional jump */
        leaf = PMU_VM_MISPREDICTS, extra = 2;
        break;
    case 0x180 ... 0x18f: /* near conditional jump */
        leaf = PMU_VM_FETCH_BANDWIDTH, extra = 2;
        break;
    case 0xc3: /* return */
    case 0xe8: /* call */
        leaf = PMU_VM_FETCH_LATENCY, extra = 6;
        break;
    case 0x8b: /* load */
        leaf = PMU_VM_MEMORY_BOUND, extra = peek(s, env, pc) < 0xc0 ? 4 : 0;
        break;
    case 0xc1:  /* shift */
    case 0xf7:  /* multiply, divide */
    case 0x1af: /* multiply */
        leaf = PMU_VM_CORE_BOUND, extra = 4;
        break;
    case 0x50 ... 0x57: /* push */
        leaf = PMU_VM_HEAVY_OPS, extra = 1;
        break;
    case 0x105: /* syscall */
        leaf = PMU_VM_MACHINE_CLEARS, extra = 40;
        gen_tally(s, PMU_VM_SYSCALLS, 1);
        break;
    }

    gen_tally(s, PMU_VM_INSTRUCTIONS, 1);
    if (extra) {
        gen_tally(s, leaf, extra);
    }
    gen_add_to_env(offsetof(CPUX86State, pmu_slots_to_overflow), -1 - extra);
}

/* Opens every block, so that an overflow interrupt skids by about one block. */
static void gen_overflow_check(void)
{
    TCGLabel *not_yet = gen_new_label();
    TCGv_i64 left = tcg_temp_new_i64();

    tcg_gen_ld_i64(left, cpu_env, offsetof(CPUX86State, pmu_slots_to_overflow));
    tcg_gen_brcondi_i64(TCG_COND_GT, left, 0, not_yet);
    tcg_temp_free_i64(left);
    gen_helper_pmu_catch_up(cpu_env);
    gen_set_label(not_yet);
}

static void gen_pmu_access(DisasContext *s, TCGv address, bool is_store)
{
    if (pmu_has_pebs() && CPL(s) == 3) {
        TCGv ip = eip_cur_tl(s);

        gen_helper_pmu_access(cpu_env, ip, address, tcg_constant_i32(is_store));
        tcg_temp_free(ip);
    }
}

/* Locked instructions bypass the translator's plain loads and stores. */
static void gen_pmu_locked_access(DisasContext *s)
{
    if (s->prefix & PREFIX_LOCK) {
        gen_pmu_access(s, s->A0, false);
        gen_pmu_access(s, s->A0, true);
    }
}
