/**
 * Replies recorded from an openTCS 7.5 kernel with a virtual vehicle, cut to the fields that the driver reads. Each
 * route is given as its number of steps. Those named after a phase are the last reply after a withdrawal in it.
 */
export const recorded = {
  created: {
    status: 200,
    body: {
      state: "RAW",
      processingVehicle: null,
      currentDriveOrderIndex: -1,
      currentRouteStepIndex: -1,
      destinations: [{ state: "PRISTINE" }, { state: "PRISTINE" }],
    },
    routeSteps: [0, 0],
  },
  nameTaken: { status: 409, body: ["Object name already exists: 1000"] },
  unknown: { status: 404, body: ["Unknown transport order: 1"] },
  finished: {
    status: 200,
    body: {
      state: "FINISHED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 2,
      currentRouteStepIndex: -1,
      destinations: [{ state: "FINISHED" }, { state: "FINISHED" }],
    },
    routeSteps: [13, 3],
  },
  vehicleFailed: {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 1,
      currentRouteStepIndex: -1,
      destinations: [{ state: "FINISHED" }, { state: "TRAVELLING" }],
    },
    routeSteps: [18, 3],
  },
  queued: {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: null,
      currentDriveOrderIndex: -1,
      currentRouteStepIndex: -1,
      destinations: [{ state: "PRISTINE" }, { state: "PRISTINE" }],
    },
    routeSteps: [0, 0],
  },
  "to-pick": {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 0,
      currentRouteStepIndex: 1,
      destinations: [{ state: "TRAVELLING" }, { state: "PRISTINE" }],
    },
    routeSteps: [17, 3],
  },
  picking: {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 0,
      currentRouteStepIndex: 16,
      destinations: [{ state: "TRAVELLING" }, { state: "PRISTINE" }],
    },
    routeSteps: [17, 3],
  },
  carrying: {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 1,
      currentRouteStepIndex: 1,
      destinations: [{ state: "FINISHED" }, { state: "TRAVELLING" }],
    },
    routeSteps: [1, 3],
  },
  unloading: {
    status: 200,
    body: {
      state: "FAILED",
      processingVehicle: "Vehicle-02",
      currentDriveOrderIndex: 1,
      currentRouteStepIndex: 2,
      destinations: [{ state: "FINISHED" }, { state: "TRAVELLING" }],
    },
    routeSteps: [15, 3],
  },
}
