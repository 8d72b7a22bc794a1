using System;
using Meshblade.Core;
using UnityEngine;

namespace Meshblade
{
    /// <summary>The mass and motion of pieces' Rigidbodies.</summary>
    internal static class Bodies
    {
        /// <summary>Gives a piece its share of a body's mass and motion.</summary>
        public static void Launch(Rigidbody body, Rigidbody from, in PieceBody share)
        {
            body.useGravity = from == null || from.isKinematic || from.useGravity;
            SetInertia(body, share.Mass, share.Moments, share.Rotation);
            SetMotion(body, share.Linear.ToUnity(), share.Angular.ToUnity());
        }

        /// <summary>Spreads a mass evenly through a solid in the world.</summary>
        public static void SpreadMass(Rigidbody body, float mass, in MassProperties solid) =>
            SetInertia(body, mass, solid.Moments * DensityOf(mass, solid), solid.Rotation);

        public static float MassOf(in MassProperties solid, float density) => (float)Math.Abs(solid.Volume) * density;

        public static float DensityOf(float mass, in MassProperties solid) => (float)(mass / Math.Max(Math.Abs(solid.Volume), 1e-30));

        /// <summary>Unity finds the centre and the inertia from the colliders, unless they have been set.</summary>
        public static void SetMass(Rigidbody body, float mass)
        {
            // The hulls of concave pieces overlap, and would fly apart.
            (body.mass, body.maxDepenetrationVelocity) = (Math.Max(mass, 1e-6f), 1);
        }

        /// <summary>With the mass. <paramref name="axes"/> takes the world's axes to those of the moments.</summary>
        private static void SetInertia(Rigidbody body, float mass, System.Numerics.Vector3 moments, System.Numerics.Quaternion axes)
        {
            // Unity reads a moment of zero as a locked axis.
            float Moment(float moment) => Math.Max(moment, 1e-9f);
            SetMass(body, mass);
            (body.constraints, body.centerOfMass) = (RigidbodyConstraints.None, Vector3.zero);
            body.inertiaTensor = new Vector3(Moment(moments.X), Moment(moments.Y), Moment(moments.Z));
            body.inertiaTensorRotation = Quaternion.Inverse(body.transform.rotation) * new Quaternion(axes.X, axes.Y, axes.Z, axes.W);
        }

        public static void SetMotion(Rigidbody body, Vector3 linear, Vector3 angular)
        {
            body.angularVelocity = angular;
#if UNITY_6000_0_OR_NEWER
            body.linearVelocity = linear;
#else
            body.velocity = linear;
#endif
        }
    }
}
