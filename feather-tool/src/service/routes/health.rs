use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Health {
    #[schema(example = "healthy")]
    status: &'static str,
}

/// Say that the service is up
#[utoipa::path(get, path = "/health", tag = "Service", security(()),
    responses((status = 200, description = "It is up.", body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "healthy" })
}
