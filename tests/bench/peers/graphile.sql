-- A function for each step, which takes any number of tasks, and queues their next jobs in the same transaction.
-- Each is strict, so null skips it. Without enable_seqscan = off, a plan made for the empty table would scan it.

create table task (
  id bigint generated always as identity primary key,
  request_id text collate "C" not null unique,
  status text not null,
  request json not null
);

create function job(name text, id bigint, request json) returns graphile_worker.job_spec language sql stable as $$
  select row(name, json_build_object('id', id::text, 'task', request), null, null, null, null, null, null)::graphile_worker.job_spec
$$;

create function create_tasks(requests json) returns void language plpgsql strict as $$
declare jobs graphile_worker.job_spec[];
begin
  with created as (
    insert into task (request_id, status, request)
    select request ->> 'requestId', 'CREATED', request from json_array_elements(requests) request
    on conflict (request_id) do nothing returning id, request
  )
  select array_agg(job('dispatch', id, request)) into jobs from created;
  perform from graphile_worker.add_jobs(jobs);
end $$;

create function mark_issued(ids bigint[]) returns void language plpgsql strict set enable_seqscan = off as $$
begin
  update task set status = 'ISSUED' where id = any(ids) and status = 'CREATED';
end $$;

create function take_feedback(ids bigint[]) returns void language plpgsql strict set enable_seqscan = off as $$
declare jobs graphile_worker.job_spec[];
begin
  with reported as (
    update task set status = 'CALLBACK_PENDING' where id = any(ids) and status in ('CREATED', 'ISSUED')
    returning id, request
  )
  select array_agg(job('callback', id, request)) into jobs from reported;
  perform from graphile_worker.add_jobs(jobs);
end $$;

create function mark_finished(ids bigint[]) returns void language plpgsql strict set enable_seqscan = off as $$
begin
  update task set status = 'FINISHED' where id = any(ids) and status = 'CALLBACK_PENDING';
end $$;
