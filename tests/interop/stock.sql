-- The business of the three example owners, on PostgreSQL or SQLite.

-- Has no key on purpose: only the inbox keeps a task from being booked twice.
create table if not exists bookings (
  event_id varchar(40) not null,
  carrier varchar(200) not null,
  -- Empty if nobody knows where the load is.
  point_code varchar(200) not null,
  note text not null
);

-- Nothing can be booked at a point that is listed here, say during a stock count.
create table if not exists locked_points (
  point_code varchar(200) not null primary key
);
