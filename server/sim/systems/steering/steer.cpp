#include "server/sim/systems/steering/steer.h"

namespace drover {

void steer(const SteeringInput& input, const SteeringOutput& output, std::vector<Event>& events) {
  const std::vector<Job>& jobs = input.world.index.jobs;
  std::vector<std::vector<Event>> events_by_job(jobs.size());
  input.world.execution.for_each(jobs.size(), [&](std::size_t i) {
    if (jobs[i].steers) SteeringBatch(input, output, jobs[i], events_by_job[i]).run();
  });
  for (std::vector<Event>& some : events_by_job) std::ranges::move(some, std::back_inserter(events));
}

SteeringLog steer_alone(const SteeringInput& input, const SteeringOutput& output, Row row) {
  SteeringLog log{.answers = std::vector<SteeringLog::Answer>(input.world.program_of(row).behaviors.size())};
  std::vector<Event> dropped;
  SteeringBatch(input, output, input.world.job_of(row), dropped, &log).run();
  return log;
}

}  // namespace drover
