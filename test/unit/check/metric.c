#include <unistd.h>

#include "check/measure.h"
#include "check/service/rate.h"
#include "unit.h"

#define METRIC(name, value) "{type: metric, name: " name ", op: '>', value: " value "}"
#define CPU METRIC("cpu", "10%")
#define IO METRIC("io", "1000")

TestSuite(metric, .init = unit_set_up);

static void set_io(pid_t pid, pid_t tid, unsigned read_bytes, unsigned written_bytes) {
	simulate_file(pid, FORMAT("task/%d/io", tid),
		      FORMAT("rchar: 5\ncancelled_write_bytes: 3\nread_bytes: %u\nwrite_bytes: %u\n",
			     read_bytes, written_bytes));
}

Test(measure, numbers_read_well) {
	static const struct {
		double value;
		Measure measure;
		const char *text;
	} rows[] = {
		{ 0, MEASURE_NUMBER, "0" },
		{ 100, MEASURE_NUMBER, "100" },
		{ 7250.5, MEASURE_NUMBER, "7,250.5" },
		{ -123456.789, MEASURE_NUMBER, "-123,456.79" },
		{ 999999.999, MEASURE_NUMBER, "1,000,000" },
		{ 1e300, MEASURE_NUMBER, "1e+300" },
		{ 93.25, MEASURE_PERCENT, "93.25%" },
		{ 1023, MEASURE_BYTES, "1,023 B" },
		{ 1048575, MEASURE_BYTES, "1 MiB" },
		{ 1610612736, MEASURE_BYTES, "1.5 GiB" },
		{ 12500000, MEASURE_BYTE_RATE, "12.5 MB/s" },
	};

	for (size_t i = 0; i < COUNT(rows); i++) {
		Formatted formatted = format_measure(rows[i].value, rows[i].measure);
		cr_expect_str_eq(formatted.text, rows[i].text, "%s, not %s", formatted.text, rows[i].text);
	}
}

Test(measure, each_operator_is_right_at_its_boundary) {
	static const char *const truths[] = { "-+-", "+-+", "--+", "-++", "+--", "++-" };

	for (Operator op = 0; op < COUNT(truths); op++) {
		for (int value = 0; value < 3; value++) {
			AUTO(check_result_clear) CheckResult result = {};
			predicate_judge(&(Predicate){ op, 1 }, "x", value, MEASURE_NUMBER, &result);
			cr_expect_eq(result.status == CHECK_OK, truths[op][value] == '+', "%s",
				     result.message);
		}
	}
}

Test(metric, sums_over_the_services_processes) {
	MEMBER(.pid = 10, .exe = WEB, .resident_kib = 1048576, .swapped_kib = 262144, .n_threads = 7000);
	MEMBER(.pid = 11, .exe = WEB, .resident_kib = 524288, .n_threads = 250);
	SIMULATE(.pid = 12, .exe = WEB, .resident_kib = 524288);
	simulate_link(11, "fd/1", "/dev/null");

	expect_on_unit(METRIC("memory", "1073741824"), CHECK_OK, "memory is 1.5 GiB, above 1 GiB");
	expect_on_unit(METRIC("memory", "40%"), CHECK_NOT_OK, "memory is 37.5%, not above 40%");
	expect_on_unit(METRIC("swap", "0"), CHECK_OK, "swap is 256 MiB");
	expect_on_unit(METRIC("swap", "0%"), CHECK_OK, "swap is 25%");
	expect_on_unit(METRIC("threads", "1000"), CHECK_OK, "threads is 7,250, above 1,000");
	expect_on_unit(METRIC("fds", "3"), CHECK_NOT_OK, "fds is 3");
	expect_on_unit(METRIC("process_count", "1"), CHECK_OK, "process_count is 2");

	const CheckResult *result = run_on_unit(METRIC("memory", "1024"));
	AUTO_FREE char *value = format_datum(result, "value");
	AUTO_FREE char *threshold = format_datum(result, "threshold");
	cr_expect(streq(value, "1.5 GiB") && streq(threshold, "1 KiB"));
	expect_datum(result, "value", "1610612736");
	expect_datum(result, "unit", "bytes");
	expect_datum(result, "metric", "memory");
	expect_datum(result, "scope", "service");
	expect_datum(result, "op", ">");
}

Test(metric, a_missing_reading_is_unavailable) {
	expect_on_unit(METRIC("memory", "0"), CHECK_UNAVAILABLE, "no process to measure");
	expect_on_unit(METRIC("process_count", "0"), CHECK_NOT_OK, "process_count is 0");
	MEMBER(.pid = 10, .exe = WEB);
	expect_on_unit(IO, CHECK_UNAVAILABLE, "cannot read io of pid 10");
	test_write("proc/meminfo", "garbled");
	expect_on_unit(METRIC("memory", "1%"), CHECK_UNAVAILABLE, "cannot read the host's figures");
}

Test(metric, a_rate_needs_a_long_enough_span) {
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 9000);
	expect_on_unit(CPU, CHECK_UNAVAILABLE, "needs a second sample");
	pass_time(RATE_SPAN_MIN - 1);
	expect_on_unit(CPU, CHECK_UNAVAILABLE, "needs a second sample");
	pass_time(1);
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 9050);
	expect_on_unit(CPU, CHECK_OK, "cpu is 25%");

	pass_time(MSEC);
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 9070);
	expect_on_unit(CPU, CHECK_OK, "cpu is 25%");
	pass_time(SECOND - MSEC);
	expect_on_unit(CPU, CHECK_NOT_OK, "cpu is 5%");
}

Test(metric, processes_that_come_and_go_cause_no_spike) {
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 100);
	MEMBER(.pid = 11, .exe = WEB, .cpu_ticks = 9000);
	MEMBER(.pid = 12, .exe = WEB, .cpu_ticks = 9000);
	MEMBER(.pid = 13, .exe = WEB, .cpu_ticks = 9000);
	run_on_unit(CPU);

	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 104, .reaped_ticks = 18000);
	simulate_exit(11);
	MEMBER(.pid = 12, .exe = WEB, .cpu_ticks = 8, .start_ticks = ticks_now()); /* recycled */
	MEMBER(.pid = 13, .exe = WEB, .cpu_ticks = 8999);                          /* went backward */
	MEMBER(.pid = 14, .exe = WEB, .cpu_ticks = 9000);                          /* old, and moved in */
	pass_time(SECOND);
	expect_on_unit(CPU, CHECK_NOT_OK, "cpu is 3%");
}

Test(metric, cpu_thread_is_the_busiest_thread) {
	const char *yaml = METRIC("cpu_thread", "90%");

	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 9000);
	simulate_thread(10, &(Simulated){ .pid = 11 });
	run_on_unit(yaml);
	pass_time(SECOND);
	MEMBER(.pid = 10, .exe = WEB, .cpu_ticks = 9030);
	simulate_thread(10, &(Simulated){ .pid = 11, .cpu_ticks = 95 });
	expect_on_unit(yaml, CHECK_OK, "cpu_thread is 95%");
	pass_time(SECOND);
	simulate_thread(10, &(Simulated){ .pid = 11, .cpu_ticks = 196 });
	expect_on_unit(yaml, CHECK_OK, "cpu_thread is 100%");
}

Test(metric, io_leaves_out_what_a_reaped_child_did) {
	MEMBER(.pid = 10, .exe = WEB);
	simulate_thread(10, &(Simulated){ .pid = 11 });
	set_io(10, 10, 7000, 7000);
	set_io(10, 11, 0, 0);
	run_on_unit(IO);
	run_on_unit(METRIC("io_read", "0"));
	run_on_unit(METRIC("io_write", "0"));

	pass_time(2 * SECOND);
	simulate_file(10, "io", "read_bytes: 900000000\nwrite_bytes: 900000000\n");
	set_io(10, 10, 10000, 7000);
	set_io(10, 11, 0, 4000000);
	expect_on_unit(IO, CHECK_OK, "io is 2 MB/s, above 1 kB/s");
	expect_on_unit(METRIC("io_read", "0"), CHECK_OK, "1.5 kB/s");
	expect_on_unit(METRIC("io_write", "0"), CHECK_OK, "2 MB/s");
}

/* Owner N has reached N * 1000 + `extra`. Returns -1 without a rate. */
static double rate_of_crowd(CheckResult *memory, pid_t first, pid_t last, unsigned extra) {
	AUTO(counters_clear) Counters counters = {};
	AUTO(buffer_clear) Buffer before = MOVE(memory->memory);
	double rate = -1;

	for (pid_t pid = first; pid <= last; pid++)
		*PUSH(counters) = (Counter){ { pid, 1 }, pid * 1000 + extra };
	pass_time(SECOND);
	rate_measure(&(RateSample){ counters }, &(CheckContext){ .memory = &before }, memory, &rate);
	return rate;
}

Test(metric, more_counters_than_fit_the_memory_still_add_up) {
	AUTO(check_result_clear) CheckResult memory = {};

	cr_expect_eq(rate_of_crowd(&memory, 1, 10000, 0), -1);
	cr_expect_eq(rate_of_crowd(&memory, 1, 10000, 1), 10000);

	double after_exits = rate_of_crowd(&memory, 1001, 10000, 2);
	cr_expect(after_exits > 0 && after_exits <= 9000);
	double after_arrivals = rate_of_crowd(&memory, 1, 10000, 3);
	cr_expect(after_arrivals > 0 && after_arrivals <= 10000);
}

#define SYSTEM(name, value) "{type: metric, scope: system, name: " name ", op: '>', value: " value "}"

Test(metric, the_system_scope_needs_no_processes) {
	static const char *const rows[][2] = {
		{ SYSTEM("total_memory", "1"), "3 GiB" }, { SYSTEM("total_memory", "1%"), "75%" },
		{ SYSTEM("total_swap", "1"), "256 MiB" }, { SYSTEM("total_swap", "1%"), "25%" },
		{ SYSTEM("load1", "0.25"), "is 0.5," },   { SYSTEM("load5", "1"), "is 1.25," },
		{ SYSTEM("load15", "1"), "is 7,250.5," },
	};

	for (size_t i = 0; i < COUNT(rows); i++)
		expect_result(rows[i][0], run_check(rows[i][0]), CHECK_OK, rows[i][1]);
	test_write("proc/meminfo", "SwapTotal: 0 kB\nSwapFree: 0 kB\n");
	expect_on_unit(SYSTEM("total_swap", "1%"), CHECK_NOT_OK, "is 0%");

	expect_on_unit(SYSTEM("total_cpu", "40%"), CHECK_UNAVAILABLE, "second sample");
	pass_time(SECOND);
	test_write("proc/stat", "cpu  100 20 50 150 50 10 10 10 70 0\ncpu0 0\ncpu1 0\ncpu2 0\ncpu3 0\n");
	expect_on_unit(SYSTEM("total_cpu", "40%"), CHECK_OK, "total_cpu is 50%");
}

Test(metric, only_the_system_scope_is_host_wide) {
	Check check;

	cr_assert(check_parse(test_parser(), test_yaml(SYSTEM("load1", "1")), "probe", &check));
	cr_expect(check.type->is_host_wide(check.config));
	cr_assert(check_parse(test_parser(), test_yaml(CPU), "probe", &check));
	cr_expect_not(check.type->is_host_wide(check.config));
}

Test(metric, refuses_a_form_that_the_metric_lacks) {
	static const Rejection rows[] = {
		{ "name: cpu, value: 90", "must end in %" },
		{ "name: fds, value: 90%", "has no percentage" },
		{ "name: memory, value: 1G", "expected a number" },
		{ "name: memory, value: 101%", "from 0% to 100%" },
		{ "name: memory, value: [1]", "found a list" },
		{ "name: memory", "'value' is required" },
		{ "name: memroy, value: 1", "did you mean 'memory'?" },
		{ "name: load1, value: 1", "needs 'scope: system'" },
		{ "name: fds, value: 1, scope: system", "needs 'scope: service'" },
	};

	expect_rejections("type: metric, op: '>'", rows, COUNT(rows));
}

Test(usage, reads_the_real_proc) {
	AUTO(counters_clear) Counters counters = {};
	ProcessStat self;
	uint64_t amount;

	cr_assert_eq(proc_read_stat(getpid(), &self), 0);
	cr_expect(usage_resident_bytes(self.handle, &amount) == 0 && amount > 0);
	cr_expect(usage_descriptors(self.handle, &amount) == 0 && amount > 0);
	cr_expect(usage_cpu_by_thread(self.handle, &counters) == 0 && counters.count > 0);
	expect_result("memory", run_check(SYSTEM("total_memory", "0%")), CHECK_OK, "above 0%");
	expect_result("cpu", run_check(SYSTEM("total_cpu", "0%")), CHECK_UNAVAILABLE, "second sample");

	self.handle.start_ticks++;
	cr_expect_eq(usage_resident_bytes(self.handle, &amount), -ESRCH);
	cr_expect_eq(usage_cpu_by_thread(self.handle, &counters), -ESRCH);
}
