--
-- PostgreSQL database dump
--

\restrict TYK3gCcwN9hipqP0xNLkvZHiihBaARSActgOSErIUWfIkIkZLN1tVc67I7cLjYE

-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: notice; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.notice (
    id bigint NOT NULL,
    at bigint NOT NULL,
    external_system text NOT NULL,
    message text NOT NULL,
    raw text NOT NULL
);


--
-- Name: site; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.site (
    id bigint NOT NULL,
    schema_version bigint NOT NULL,
    state text NOT NULL
);


--
-- Name: task; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task (
    id bigint NOT NULL,
    task_no text NOT NULL COLLATE pg_catalog."C",
    request_key text COLLATE pg_catalog."C",
    content_key text NOT NULL COLLATE pg_catalog."C",
    biz_type text NOT NULL COLLATE pg_catalog."C",
    biz_id text NOT NULL COLLATE pg_catalog."C",
    vehicle_code text NOT NULL COLLATE pg_catalog."C",
    start_point text NOT NULL COLLATE pg_catalog."C",
    end_point text NOT NULL COLLATE pg_catalog."C",
    spec text NOT NULL,
    request_payload text NOT NULL,
    dispatch_payload text NOT NULL
);


--
-- Name: task_event; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_event (
    sequence bigint NOT NULL,
    task_id bigint NOT NULL,
    at bigint NOT NULL,
    events text NOT NULL
);


--
-- Name: task_migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_migration (
    name character varying(255) NOT NULL,
    "timestamp" character varying(255) NOT NULL
);


--
-- Name: task_migration_lock; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_migration_lock (
    id character varying(255) NOT NULL,
    is_locked integer DEFAULT 0 NOT NULL
);


--
-- Name: task_state; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.task_state (
    id bigint NOT NULL,
    bucket text NOT NULL COLLATE pg_catalog."C",
    attention bigint,
    wake_at bigint,
    system_queue text COLLATE pg_catalog."C",
    wait_queue text COLLATE pg_catalog."C",
    system_rank bigint,
    owner_queue text COLLATE pg_catalog."C",
    owner_rank bigint,
    claim_carrier text COLLATE pg_catalog."C",
    claim_system text COLLATE pg_catalog."C",
    claim_start text COLLATE pg_catalog."C",
    claim_end text COLLATE pg_catalog."C",
    claim_redirect text COLLATE pg_catalog."C",
    state text NOT NULL,
    result_payload text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='20000', vacuum_index_cleanup='on');


--
-- Name: throughput; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.throughput (
    minute bigint NOT NULL,
    finished bigint NOT NULL,
    cancelled bigint NOT NULL,
    cycle_ms bigint NOT NULL
);


--
-- Data for Name: notice; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.notice (id, at, external_system, message, raw) FROM stdin;
1798907841901000	1798907841901	AGV	The body is not JSON	不是 JSON
\.


--
-- Data for Name: site; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.site (id, schema_version, state) FROM stdin;
1	1	{"revision":54,"lastId":1798907841901000,"idLeadMs":0,"lastSequence":77,"day":"20270103","dayCount":21,"tally":{"FINISHED/LMS/ACS":1,"CANCELLED/LMS/ACS":2,"CREATED/LMS/ACS":4,"FAILED/LMS/ACS":1,"ISSUED/LMS/ACS":1,"READY/LMS/ACS":6,"EXECUTING/LMS/ACS":2,"CANCEL_PENDING_EXTERNAL/LMS/ACS":1,"FINISHED_CALLBACK_PENDING/LMS/ACS":1,"CANCEL_CALLBACK_PENDING/LMS/ACS":1,"ISSUING/LMS/ACS":1},"attention":1,"pauses":[{"externalSystem":"","pointPrefix":"冷库","actor":"夜班","reason":"现场已核对","since":1798907841697}],"minute":{"minute":1798907820000,"finished":1,"cancelled":2,"cycle_ms":67},"channels":{"LMS":"grpc"},"rules":"fOmL-eEvgJvBAk1C"}
\.


--
-- Data for Name: task; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task (id, task_no, request_key, content_key, biz_type, biz_id, vehicle_code, start_point, end_point, spec, request_payload, dispatch_payload) FROM stdin;
1798907841473000	T202701030001	LMS/request-finished	finished/FKqzN72k1B9B4PaZ1RGBkB	TWO_IN	finished	托盘-001	入库口一	货架甲-01	{"requestId":"request-finished","fingerprint":"FKqzN72k1B9B4PaZ1RGBkB","ownerService":"LMS","bizType":"TWO_IN","bizId":"finished","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"入库口一","endPointCode":"货架甲-01","vehicleCode":"托盘-001","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841473000,"taskNo":"T202701030001","createdAt":1798907841473}	{"物料":"螺栓 M8 🔩","数量":40,"批次":["甲",null,1.5]}	{"备注":"轻放 \\"易碎\\" \\\\ 'x'\\n第二行"}
1798907841544000	T202701030002	LMS/request-cancelled	cancelled/2AmMkO2XoOognbCjwH4lro	TWO_IN	cancelled	P-cancelled	from-cancelled	to-cancelled	{"requestId":"request-cancelled","fingerprint":"2AmMkO2XoOognbCjwH4lro","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancelled","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancelled","endPointCode":"to-cancelled","vehicleCode":"P-cancelled","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841544000,"taskNo":"T202701030002","createdAt":1798907841544}	{}	
1798907841561000	T202701030003	LMS/request-held	held/_DLR35rOBHY_JkjnMsaLV-	TWO_IN	held	P-held	from-held	to-held	{"requestId":"request-held","fingerprint":"_DLR35rOBHY_JkjnMsaLV-","ownerService":"LMS","bizType":"TWO_IN","bizId":"held","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-held","endPointCode":"to-held","vehicleCode":"P-held","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841561000,"taskNo":"T202701030003","createdAt":1798907841561}	{}	
1798907841565000	T202701030004	LMS/request-timed	timed/dHeEtf-QgnYXlUpBcTa_E_	TWO_IN	timed	P-timed	from-timed	to-timed	{"requestId":"request-timed","fingerprint":"dHeEtf-QgnYXlUpBcTa_E_","ownerService":"LMS","bizType":"TWO_IN","bizId":"timed","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-timed","endPointCode":"to-timed","vehicleCode":"P-timed","priority":1,"notBefore":7258118400000,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841565000,"taskNo":"T202701030004","createdAt":1798907841565}	{}	
1798907841567000	T202701030005	LMS/request-rejected	rejected/8hGiWp-q76M4-NGY5klsqf	TWO_IN	rejected	P-rejected	from-rejected	to-rejected	{"requestId":"request-rejected","fingerprint":"8hGiWp-q76M4-NGY5klsqf","ownerService":"LMS","bizType":"TWO_IN","bizId":"rejected","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-rejected","endPointCode":"to-rejected","vehicleCode":"P-rejected","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841567000,"taskNo":"T202701030005","createdAt":1798907841567}	{}	
1798907841597000	T202701030006	\N	issued/rIMB9Vwg2sFj0DI1MjToeu	TWO_IN	issued	P-issued	from-issued	to-issued	{"requestId":"","fingerprint":"rIMB9Vwg2sFj0DI1MjToeu","ownerService":"LMS","bizType":"TWO_IN","bizId":"issued","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-issued","endPointCode":"to-issued","vehicleCode":"P-issued","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841597000,"taskNo":"T202701030006","createdAt":1798907841597}	{}	
1798907841628000	T202701030007	LMS/request-second-in-line	second-in-line/a0rCFWQpdzG9MyG0hsixiJ	TWO_IN	second-in-line	P-issued	from-second-in-line	to-second-in-line	{"requestId":"request-second-in-line","fingerprint":"a0rCFWQpdzG9MyG0hsixiJ","ownerService":"LMS","bizType":"TWO_IN","bizId":"second-in-line","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-second-in-line","endPointCode":"to-second-in-line","vehicleCode":"P-issued","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841628000,"taskNo":"T202701030007","createdAt":1798907841628}	{}	
1798907841642000	T202701030008	LMS/request-third-in-line	third-in-line/6kmsGfvzPBuSh-Z8FgYryl	TWO_IN	third-in-line	P-issued	from-third-in-line	to-third-in-line	{"requestId":"request-third-in-line","fingerprint":"6kmsGfvzPBuSh-Z8FgYryl","ownerService":"LMS","bizType":"TWO_IN","bizId":"third-in-line","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-third-in-line","endPointCode":"to-third-in-line","vehicleCode":"P-issued","priority":9,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841642000,"taskNo":"T202701030008","createdAt":1798907841642}	{}	
1798907841647000	T202701030009	LMS/request-executing	executing/CrzD5TXs0rfo4IQtPXPF27	TWO_IN	executing	P-executing	from-executing	提升机	{"requestId":"request-executing","fingerprint":"CrzD5TXs0rfo4IQtPXPF27","ownerService":"LMS","bizType":"TWO_IN","bizId":"executing","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-executing","endPointCode":"提升机","vehicleCode":"P-executing","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841647000,"taskNo":"T202701030009","createdAt":1798907841647}	{}	
1798907841680000	T202701030010	LMS/request-successor	successor/38Ptd3wM-3VEqa-W-dGowF	TWO_IN	successor	P-successor	from-successor	to-successor	{"requestId":"request-successor","fingerprint":"38Ptd3wM-3VEqa-W-dGowF","ownerService":"LMS","bizType":"TWO_IN","bizId":"successor","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-successor","endPointCode":"to-successor","vehicleCode":"P-successor","priority":1,"notBefore":0,"predecessorId":1798907841647000,"startAfter":"FINISHED","traceparent":"","id":1798907841680000,"taskNo":"T202701030010","createdAt":1798907841680}	{}	
1798907841683000	T202701030011	LMS/request-next-leg	next-leg/9kL2eu_LVbzaluBeAyM4Zc	TWO_IN	next-leg	P-next-leg	from-next-leg	to-next-leg	{"requestId":"request-next-leg","fingerprint":"9kL2eu_LVbzaluBeAyM4Zc","ownerService":"LMS","bizType":"TWO_IN","bizId":"next-leg","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-next-leg","endPointCode":"to-next-leg","vehicleCode":"P-next-leg","priority":1,"notBefore":0,"predecessorId":1798907841680000,"startAfter":"PHYSICAL_FINISH","traceparent":"","id":1798907841683000,"taskNo":"T202701030011","createdAt":1798907841683}	{}	
1798907841686000	T202701030012	LMS/request-capped	capped/lqdmSTWhFOj30JmdJiJg8O	TWO_IN	capped	P-capped	from-capped	提升机	{"requestId":"request-capped","fingerprint":"lqdmSTWhFOj30JmdJiJg8O","ownerService":"LMS","bizType":"TWO_IN","bizId":"capped","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-capped","endPointCode":"提升机","vehicleCode":"P-capped","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841686000,"taskNo":"T202701030012","createdAt":1798907841686}	{}	
1798907841693000	T202701030013	LMS/request-capped-urgent	capped-urgent/E-jSZfeyN205rxcgKHoPVJ	TWO_IN	capped-urgent	P-capped-urgent	from-capped-urgent	提升机	{"requestId":"request-capped-urgent","fingerprint":"E-jSZfeyN205rxcgKHoPVJ","ownerService":"LMS","bizType":"TWO_IN","bizId":"capped-urgent","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-capped-urgent","endPointCode":"提升机","vehicleCode":"P-capped-urgent","priority":9,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841693000,"taskNo":"T202701030013","createdAt":1798907841693}	{}	
1798907841700000	T202701030014	LMS/request-paused	paused/bd3-Vg9LboueU0ZNu-HShU	TWO_IN	paused	P-paused	from-paused	冷库-01	{"requestId":"request-paused","fingerprint":"bd3-Vg9LboueU0ZNu-HShU","ownerService":"LMS","bizType":"TWO_IN","bizId":"paused","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-paused","endPointCode":"冷库-01","vehicleCode":"P-paused","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841700000,"taskNo":"T202701030014","createdAt":1798907841700}	{}	
1798907841702000	T202701030015	LMS/request-at-gate	at-gate/8PcBlTVbZdDzqHc7_5syHO	TWO_IN	at-gate	P-at-gate	from-at-gate	to-at-gate	{"requestId":"request-at-gate","fingerprint":"8PcBlTVbZdDzqHc7_5syHO","ownerService":"LMS","bizType":"TWO_IN","bizId":"at-gate","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-at-gate","endPointCode":"to-at-gate","vehicleCode":"P-at-gate","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841702000,"taskNo":"T202701030015","createdAt":1798907841702}	{}	
1798907841743000	T202701030016	LMS/request-cancelling	cancelling/3AajYuTs3ENT6Z_FH6hzQB	TWO_IN	cancelling	P-cancelling	from-cancelling	to-cancelling	{"requestId":"request-cancelling","fingerprint":"3AajYuTs3ENT6Z_FH6hzQB","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancelling","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancelling","endPointCode":"to-cancelling","vehicleCode":"P-cancelling","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841743000,"taskNo":"T202701030016","createdAt":1798907841743}	{}	
1798907841780000	T202701030017	LMS/request-forced	forced/iY80cXwFyRch0Y99SWdAyn	TWO_IN	forced	P-forced	from-forced	to-forced	{"requestId":"request-forced","fingerprint":"iY80cXwFyRch0Y99SWdAyn","ownerService":"LMS","bizType":"TWO_IN","bizId":"forced","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-forced","endPointCode":"to-forced","vehicleCode":"P-forced","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841780000,"taskNo":"T202701030017","createdAt":1798907841780}	{}	
1798907841820000	T202701030018	LMS/request-behind-forced	behind-forced/oLJTQlN4tm4EWXhAbC3v1U	TWO_IN	behind-forced	P-forced	from-behind-forced	to-behind-forced	{"requestId":"request-behind-forced","fingerprint":"oLJTQlN4tm4EWXhAbC3v1U","ownerService":"LMS","bizType":"TWO_IN","bizId":"behind-forced","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-behind-forced","endPointCode":"to-behind-forced","vehicleCode":"P-forced","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841820000,"taskNo":"T202701030018","createdAt":1798907841820}	{}	
1798907841825000	T202701030019	LMS/request-finish-unbooked	finish-unbooked/j9-yefrYz46XrlMRDwOGWd	TWO_IN	finish-unbooked	P-finish-unbooked	from-finish-unbooked	to-finish-unbooked	{"requestId":"request-finish-unbooked","fingerprint":"j9-yefrYz46XrlMRDwOGWd","ownerService":"LMS","bizType":"TWO_IN","bizId":"finish-unbooked","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-finish-unbooked","endPointCode":"to-finish-unbooked","vehicleCode":"P-finish-unbooked","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841825000,"taskNo":"T202701030019","createdAt":1798907841825}	{}	
1798907841839000	T202701030020	LMS/request-cancel-unbooked	cancel-unbooked/TkyTxemYy0gZJuEPrnb6J0	TWO_IN	cancel-unbooked	P-cancel-unbooked	from-cancel-unbooked	to-cancel-unbooked	{"requestId":"request-cancel-unbooked","fingerprint":"TkyTxemYy0gZJuEPrnb6J0","ownerService":"LMS","bizType":"TWO_IN","bizId":"cancel-unbooked","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-cancel-unbooked","endPointCode":"to-cancel-unbooked","vehicleCode":"P-cancel-unbooked","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841839000,"taskNo":"T202701030020","createdAt":1798907841839}	{}	
1798907841874000	T202701030021	LMS/request-unanswered	unanswered/oY9vtPpXBWGqk51ItlzlUP	TWO_IN	unanswered	P-unanswered	from-unanswered	to-unanswered	{"requestId":"request-unanswered","fingerprint":"oY9vtPpXBWGqk51ItlzlUP","ownerService":"LMS","bizType":"TWO_IN","bizId":"unanswered","handlerCode":"LMS_TWO_IN_TASK","externalSystem":"ACS","externalTaskType":"7","startPointCode":"from-unanswered","endPointCode":"to-unanswered","vehicleCode":"P-unanswered","priority":1,"notBefore":0,"predecessorId":0,"startAfter":"FINISHED","traceparent":"","id":1798907841874000,"taskNo":"T202701030021","createdAt":1798907841874}	{}	
\.


--
-- Data for Name: task_event; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_event (sequence, task_id, at, events) FROM stdin;
3	1798907841473000	1798907841473	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
4	1798907841473000	1798907841487	[{"type":"ACCEPTED","status":"ISSUED"}]
5	1798907841473000	1798907841515	[{"type":"FEEDBACK","status":"FINISHED_CALLBACK_PENDING","message":"FINISHED","raw":"{\\"taskId\\":\\"1798907841473000\\",\\"externalEventId\\":\\"eMYENA49I_94\\",\\"type\\":\\"FEEDBACK_TYPE_FINISHED\\",\\"payload\\":{\\"车号\\":\\"叉车七\\"}}"}]
6	1798907841473000	1798907841540	[{"type":"CONFIRMED","status":"FINISHED"}]
7	1798907841544000	1798907841544	[{"type":"CREATED","status":"CREATED"}]
8	1798907841544000	1798907841549	[{"type":"CANCEL_REQUESTED","status":"CANCEL_CALLBACK_PENDING","actor":"夜班","message":"现场已核对"}]
9	1798907841544000	1798907841555	[{"type":"CONFIRMED","status":"CANCELLED"}]
10	1798907841561000	1798907841561	[{"type":"CREATED","status":"CREATED"}]
11	1798907841565000	1798907841565	[{"type":"CREATED","status":"CREATED"}]
14	1798907841567000	1798907841567	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
16	1798907841567000	1798907841571	[{"type":"DISPATCH_REJECTED","status":"FAILED","message":"HTTP 400 {}"},{"type":"ATTENTION","status":"FAILED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"}]
19	1798907841597000	1798907841597	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
20	1798907841597000	1798907841603	[{"type":"ACCEPTED","status":"ISSUED"}]
22	1798907841628000	1798907841628	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
24	1798907841642000	1798907841642	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
27	1798907841647000	1798907841647	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
28	1798907841647000	1798907841652	[{"type":"ACCEPTED","status":"ISSUED"}]
29	1798907841647000	1798907841677	[{"type":"FEEDBACK","status":"EXECUTING","message":"EXECUTING","raw":"{\\"taskId\\":\\"1798907841647000\\",\\"externalEventId\\":\\"eMYENA49I_127\\",\\"type\\":\\"FEEDBACK_TYPE_EXECUTING\\",\\"picked\\":true}"}]
30	1798907841680000	1798907841680	[{"type":"CREATED","status":"CREATED"}]
31	1798907841683000	1798907841683	[{"type":"CREATED","status":"CREATED"}]
33	1798907841686000	1798907841686	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
35	1798907841693000	1798907841693	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
36	0	1798907841697	[{"type":"PAUSED","status":"CREATED","message":"现场已核对 (pause:*/冷库*)","actor":"夜班"}]
38	1798907841700000	1798907841700	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
41	1798907841702000	1798907841702	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
42	1798907841702000	1798907841705	[{"type":"ACCEPTED","status":"ISSUED"}]
43	1798907841702000	1798907841729	[{"type":"FEEDBACK","status":"EXECUTING","message":"EXECUTING","raw":"{\\"taskId\\":\\"1798907841702000\\",\\"externalEventId\\":\\"eMYENA49I_152\\",\\"type\\":\\"FEEDBACK_TYPE_EXECUTING\\"}"}]
44	1798907841702000	1798907841733	[{"type":"ACTION","status":"EXECUTING","message":"APPLY_ENTER to-at-gate","raw":"{\\"taskId\\":\\"1798907841702000\\",\\"externalEventId\\":\\"门-1\\",\\"type\\":\\"ACTION_TYPE_APPLY_ENTER\\"}"}]
45	1798907841702000	1798907841738	[{"type":"ACTION_WAITING","status":"EXECUTING"}]
48	1798907841743000	1798907841743	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
49	1798907841743000	1798907841747	[{"type":"ACCEPTED","status":"ISSUED"}]
50	1798907841743000	1798907841772	[{"type":"CANCEL_REQUESTED","status":"CANCEL_PENDING_EXTERNAL","actor":"夜班","message":"现场已核对"}]
51	1798907841743000	1798907841775	[{"type":"CANCEL_ACCEPTED","status":"CANCEL_PENDING_EXTERNAL"}]
54	1798907841780000	1798907841780	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
55	1798907841780000	1798907841783	[{"type":"ACCEPTED","status":"ISSUED"}]
56	1798907841780000	1798907841808	[{"type":"FORCED_CANCEL","status":"CANCEL_CALLBACK_PENDING","actor":"夜班","message":"现场已核对 (from-forced)"}]
58	1798907841780000	1798907841814	[{"type":"CONFIRMED","status":"CANCELLED"},{"type":"CANCEL_ACCEPTED","status":"CANCELLED"}]
60	1798907841820000	1798907841820	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"}]
63	1798907841825000	1798907841825	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
64	1798907841825000	1798907841827	[{"type":"ACCEPTED","status":"ISSUED"}]
65	1798907841825000	1798907841830	[{"type":"FEEDBACK","status":"FINISHED_CALLBACK_PENDING","message":"FINISHED","raw":"{\\"taskId\\":\\"1798907841825000\\",\\"externalEventId\\":\\"eMYENA49I_169\\",\\"type\\":\\"FEEDBACK_TYPE_FINISHED\\"}"}]
66	1798907841825000	1798907841835	[{"type":"CALLBACK_FAILED","status":"FINISHED_CALLBACK_PENDING","message":"127.0.0.1:24355: INTERNAL: 账期已关闭"}]
69	1798907841839000	1798907841839	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
70	1798907841839000	1798907841842	[{"type":"ACCEPTED","status":"ISSUED"}]
71	1798907841839000	1798907841866	[{"type":"FEEDBACK","status":"CANCEL_CALLBACK_PENDING","message":"CANCELLED","raw":"{\\"taskId\\":\\"1798907841839000\\",\\"externalEventId\\":\\"eMYENA49I_174\\",\\"type\\":\\"FEEDBACK_TYPE_CANCELLED\\"}"}]
72	1798907841839000	1798907841870	[{"type":"CALLBACK_FAILED","status":"CANCEL_CALLBACK_PENDING","message":"127.0.0.1:24355: INTERNAL: 账期已关闭"}]
75	1798907841874000	1798907841874	[{"type":"CREATED","status":"CREATED"},{"type":"READY","status":"READY"},{"type":"DISPATCHED","status":"ISSUING"}]
76	1798907841874000	1798907841877	[{"type":"DISPATCH_UNANSWERED","status":"ISSUING","message":"HTTP 500 {}"}]
77	1798907841874000	1798907841878	[{"type":"ASK_FAILED","status":"ISSUING","message":"HTTP 500 {} (failure 2)"}]
\.


--
-- Data for Name: task_migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_migration (name, "timestamp") FROM stdin;
0001-tasks	2027-01-02T16:37:21.403Z
\.


--
-- Data for Name: task_migration_lock; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_migration_lock (id, is_locked) FROM stdin;
migration_lock	0
\.


--
-- Data for Name: task_state; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.task_state (id, bucket, attention, wake_at, system_queue, wait_queue, system_rank, owner_queue, owner_rank, claim_carrier, claim_system, claim_start, claim_end, claim_redirect, state, result_payload) FROM stdin;
1798907841473000	FINISHED/LMS/ACS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{"status":"FINISHED","since":1798907841540,"updatedAt":1798907841540,"eventCount":6,"holdsCarrier":false,"blockedBy":[],"sends":1,"ended":true,"progress":"ISSUED","seen":["FINISHED::eMYENA49I_94"],"picked":true,"actualPointCode":"货架甲-01","system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0}}	{"车号":"叉车七"}
1798907841544000	CANCELLED/LMS/ACS	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	{"status":"CANCELLED","since":1798907841555,"updatedAt":1798907841555,"eventCount":3,"held":true,"holdsCarrier":false,"blockedBy":[],"actualPointCode":"from-cancelled","reason":"现场已核对","system":{"calling":null,"leaseUntil":0,"attempt":0,"dueAt":0,"tries":0,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0}}	
1798907841561000	CREATED/LMS/ACS	\N	4952507841561	\N	\N	\N	\N	\N	P-held	\N	\N	\N	\N	{"since":1798907841561,"updatedAt":1798907841561,"wakeAt":4952507841561,"eventCount":1,"held":true}	
1798907841565000	CREATED/LMS/ACS	\N	7258118400000	\N	\N	\N	\N	\N	P-timed	\N	\N	\N	\N	{"since":1798907841565,"updatedAt":1798907841565,"wakeAt":7258118400000,"eventCount":1}	
1798907841567000	FAILED/LMS/ACS	1	\N	\N	\N	\N	\N	\N	P-rejected	\N	\N	\N	\N	{"status":"FAILED","since":1798907841571,"updatedAt":1798907841571,"eventCount":5,"blockedBy":[],"progress":"FAILED","failure":{"reason":"DISPATCH_REJECTED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"},"system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842071,"tries":0,"failures":0},"lastError":"HTTP 400 {}","attention":{"reason":"DISPATCH_REJECTED","message":"The external system rejected the order. Mend the cause and use RetryTask, or cancel the task"}}	
1798907841597000	ISSUED/LMS/ACS	\N	\N	follow:ACS	\N	1798907842103	\N	\N	P-issued	ACS	from-issued	to-issued	\N	{"status":"ISSUED","since":1798907841603,"updatedAt":1798907841628,"eventCount":4,"behind":1798907841628000,"blockedBy":[],"sends":1,"out":true,"progress":"ISSUED","system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842103,"tries":0,"failures":0}}	
1798907841642000	READY/LMS/ACS	\N	4952507841642	\N	\N	\N	\N	\N	P-issued	\N	\N	\N	\N	{"status":"READY","since":1798907841642,"updatedAt":1798907841642,"wakeAt":4952507841642,"eventCount":2,"ahead":1798907841628000}	
1798907841628000	READY/LMS/ACS	\N	4952507841628	\N	\N	\N	\N	\N	P-issued	\N	\N	\N	\N	{"status":"READY","since":1798907841628,"updatedAt":1798907841642,"wakeAt":4952507841628,"eventCount":2,"ahead":1798907841597000,"behind":1798907841642000}	
1798907841647000	EXECUTING/LMS/ACS	\N	\N	follow:ACS	\N	1798907842177	\N	\N	P-executing	ACS	from-executing	提升机	\N	{"status":"EXECUTING","since":1798907841677,"updatedAt":1798907841680,"eventCount":5,"successors":[1798907841680000],"blockedBy":[],"sends":1,"out":true,"progress":"EXECUTING","seen":["EXECUTING::eMYENA49I_127"],"picked":true,"system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842177,"tries":0,"failures":0}}	
1798907841680000	CREATED/LMS/ACS	\N	4952507841680	\N	\N	\N	\N	\N	P-successor	\N	\N	\N	\N	{"since":1798907841680,"updatedAt":1798907841683,"wakeAt":4952507841680,"eventCount":1,"predecessor":"open","successors":[1798907841683000]}	
1798907841683000	CREATED/LMS/ACS	\N	4952507841683	\N	\N	\N	\N	\N	P-next-leg	\N	\N	\N	\N	{"since":1798907841683,"updatedAt":1798907841683,"wakeAt":4952507841683,"eventCount":1,"predecessor":"open"}	
1798907841686000	READY/LMS/ACS	\N	4952507841686	\N	["point:提升机"]	-2147483649	\N	\N	P-capped	\N	\N	\N	\N	{"status":"READY","since":1798907841686,"updatedAt":1798907841686,"wakeAt":4952507841686,"eventCount":2,"blockedBy":["point:提升机"]}	
1798907841693000	READY/LMS/ACS	\N	4952507841693	\N	["point:提升机"]	-2147483657	\N	\N	P-capped-urgent	\N	\N	\N	\N	{"status":"READY","since":1798907841693,"updatedAt":1798907841693,"wakeAt":4952507841693,"eventCount":2,"blockedBy":["point:提升机"]}	
1798907841700000	READY/LMS/ACS	\N	4952507841700	\N	["pause:*/冷库*"]	-2147483649	\N	\N	P-paused	\N	\N	\N	\N	{"status":"READY","since":1798907841700,"updatedAt":1798907841700,"wakeAt":4952507841700,"eventCount":2,"blockedBy":["pause:*/冷库*"]}	
1798907841702000	EXECUTING/LMS/ACS	\N	\N	follow:ACS	\N	1798907842229	\N	\N	P-at-gate	ACS	from-at-gate	to-at-gate	\N	{"status":"EXECUTING","since":1798907841729,"updatedAt":1798907841738,"eventCount":7,"blockedBy":[],"sends":1,"out":true,"progress":"EXECUTING","seen":["EXECUTING::eMYENA49I_152","APPLY_ENTER::门-1"],"requests":1,"gate":{"no":1,"type":"APPLY_ENTER","externalEventId":"门-1","pointCode":"to-at-gate","payload":"","since":1798907841733,"answer":{"decision":"WAIT"},"asking":false,"released":false},"system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842229,"tries":0,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842738,"tries":1,"failures":0}}	
1798907841743000	CANCEL_PENDING_EXTERNAL/LMS/ACS	\N	\N	follow:ACS	\N	1798907842778	\N	\N	P-cancelling	ACS	from-cancelling	to-cancelling	\N	{"status":"CANCEL_PENDING_EXTERNAL","since":1798907841772,"updatedAt":1798907841778,"eventCount":6,"blockedBy":[],"sends":1,"out":true,"progress":"ISSUED","requests":1,"cancel":{"no":1,"phase":"accepted","trouble":""},"reason":"现场已核对","system":{"calling":null,"leaseUntil":0,"attempt":3,"dueAt":1798907842778,"tries":1,"failures":0}}	
1798907841820000	READY/LMS/ACS	\N	4952507841820	\N	\N	\N	\N	\N	P-forced	\N	\N	\N	\N	{"status":"READY","since":1798907841820,"updatedAt":1798907841820,"wakeAt":4952507841820,"eventCount":2,"ahead":1798907841780000}	
1798907841780000	CANCELLED/LMS/ACS	\N	\N	follow:ACS	\N	1798907842818	\N	\N	P-forced	ACS	from-forced	to-forced	\N	{"status":"CANCELLED","since":1798907841814,"updatedAt":1798907841820,"eventCount":7,"behind":1798907841820000,"blockedBy":[],"sends":1,"out":true,"progress":"ISSUED","requests":1,"cancel":{"no":1,"phase":"accepted","trouble":""},"actualPointCode":"from-forced","forced":true,"reason":"现场已核对","system":{"calling":null,"leaseUntil":0,"attempt":3,"dueAt":1798907842818,"tries":1,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0}}	
1798907841825000	FINISHED_CALLBACK_PENDING/LMS/ACS	\N	\N	\N	\N	\N	owner:LMS	1798907842835	P-finish-unbooked	\N	\N	\N	\N	{"status":"FINISHED_CALLBACK_PENDING","since":1798907841830,"updatedAt":1798907841835,"eventCount":6,"blockedBy":[],"sends":1,"ended":true,"progress":"ISSUED","seen":["FINISHED::eMYENA49I_169"],"picked":true,"actualPointCode":"to-finish-unbooked","callbackFailures":1,"system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842835,"tries":1,"failures":1},"lastError":"127.0.0.1:24355: INTERNAL: 账期已关闭"}	
1798907841839000	CANCEL_CALLBACK_PENDING/LMS/ACS	\N	\N	\N	\N	\N	owner:LMS	1798907842870	P-cancel-unbooked	\N	\N	\N	\N	{"status":"CANCEL_CALLBACK_PENDING","since":1798907841866,"updatedAt":1798907841870,"eventCount":6,"blockedBy":[],"sends":1,"ended":true,"progress":"ISSUED","seen":["CANCELLED::eMYENA49I_174"],"actualPointCode":"from-cancel-unbooked","callbackFailures":1,"system":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":0,"tries":0,"failures":0},"owner":{"calling":null,"leaseUntil":0,"attempt":1,"dueAt":1798907842870,"tries":1,"failures":1},"lastError":"127.0.0.1:24355: INTERNAL: 账期已关闭"}	
1798907841874000	ISSUING/LMS/ACS	\N	\N	follow:ACS	\N	1798907842878	\N	\N	P-unanswered	ACS	from-unanswered	to-unanswered	\N	{"status":"ISSUING","since":1798907841874,"updatedAt":1798907841878,"eventCount":5,"blockedBy":[],"sends":1,"out":true,"system":{"calling":null,"leaseUntil":0,"attempt":2,"dueAt":1798907842878,"tries":1,"failures":2},"lastError":"HTTP 500 {}"}	
\.


--
-- Data for Name: throughput; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.throughput (minute, finished, cancelled, cycle_ms) FROM stdin;
\.


--
-- Name: notice notice_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.notice
    ADD CONSTRAINT notice_pkey PRIMARY KEY (id);


--
-- Name: site site_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (id);


--
-- Name: task_event task_event_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_event
    ADD CONSTRAINT task_event_pkey PRIMARY KEY (sequence);


--
-- Name: task_migration_lock task_migration_lock_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_migration_lock
    ADD CONSTRAINT task_migration_lock_pkey PRIMARY KEY (id);


--
-- Name: task_migration task_migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_migration
    ADD CONSTRAINT task_migration_pkey PRIMARY KEY (name);


--
-- Name: task task_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_pkey PRIMARY KEY (id);


--
-- Name: task_state task_state_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task_state
    ADD CONSTRAINT task_state_pkey PRIMARY KEY (id);


--
-- Name: task task_task_no_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.task
    ADD CONSTRAINT task_task_no_key UNIQUE (task_no);


--
-- Name: throughput throughput_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.throughput
    ADD CONSTRAINT throughput_pkey PRIMARY KEY (minute);


--
-- Name: task_by_biz_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_biz_id ON public.task USING btree (biz_id, id);


--
-- Name: task_by_biz_type; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_biz_type ON public.task USING btree (biz_type, id);


--
-- Name: task_by_content_key; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_content_key ON public.task USING btree (content_key, id);


--
-- Name: task_by_end_point; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_end_point ON public.task USING btree (end_point, id);


--
-- Name: task_by_request_key; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX task_by_request_key ON public.task USING btree (request_key) WHERE (request_key IS NOT NULL);


--
-- Name: task_by_start_point; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_start_point ON public.task USING btree (start_point, id);


--
-- Name: task_by_vehicle_code; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_by_vehicle_code ON public.task USING btree (vehicle_code, id);


--
-- Name: task_event_by_task_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_event_by_task_id ON public.task_event USING btree (task_id, sequence);


--
-- Name: task_state_by_attention; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_attention ON public.task_state USING btree (attention, id) WHERE (attention IS NOT NULL);


--
-- Name: task_state_by_bucket; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_bucket ON public.task_state USING btree (bucket, id);


--
-- Name: task_state_by_claim_carrier; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_carrier ON public.task_state USING btree (claim_carrier, id) WHERE (claim_carrier IS NOT NULL);


--
-- Name: task_state_by_claim_end; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_end ON public.task_state USING btree (claim_end) WHERE (claim_end IS NOT NULL);


--
-- Name: task_state_by_claim_redirect; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_redirect ON public.task_state USING btree (claim_redirect) WHERE (claim_redirect IS NOT NULL);


--
-- Name: task_state_by_claim_start; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_start ON public.task_state USING btree (claim_start) WHERE (claim_start IS NOT NULL);


--
-- Name: task_state_by_claim_system; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_claim_system ON public.task_state USING btree (claim_system) WHERE (claim_system IS NOT NULL);


--
-- Name: task_state_by_owner_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_owner_queue ON public.task_state USING btree (owner_queue, owner_rank, id) WHERE (owner_queue IS NOT NULL);


--
-- Name: task_state_by_system_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_system_queue ON public.task_state USING btree (system_queue, system_rank, id) WHERE (system_queue IS NOT NULL);


--
-- Name: task_state_by_wait_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_wait_queue ON public.task_state USING btree (wait_queue, system_rank, id) WHERE (wait_queue IS NOT NULL);


--
-- Name: task_state_by_wake_at; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX task_state_by_wake_at ON public.task_state USING btree (wake_at, id) WHERE (wake_at IS NOT NULL);


--
-- PostgreSQL database dump complete
--

\unrestrict TYK3gCcwN9hipqP0xNLkvZHiihBaARSActgOSErIUWfIkIkZLN1tVc67I7cLjYE

